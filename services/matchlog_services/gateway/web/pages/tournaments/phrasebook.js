// A report is in English. This puts its sentences into Korean, and leaves unknown ones as they are.

import { language } from "../../lib/language.js";

/** Each pattern is a whole sentence, so that a name inside it is never translated. */
const SENTENCES = [
  ["Final", "결승"],
  ["Semi-final", "준결승"],
  ["Quarter-final", "준준결승"],
  ["Grand final", "최종 결승"],
  ["Grand final, reset", "최종 결승 재경기"],
  ["Winners' round (\\d+)", "승자조 $1라운드"],
  ["Losers' round (\\d+)", "패자조 $1라운드"],
  ["Knockout round (\\d+)", "본선 $1라운드"],
  ["Group (\\w+)", "$1조"],
  ["Teams of (\\d+)", "$1인 팀"],
  ["nothing yet", "아직 없음"],
  ["still in", "진출 중"],
  ["not tied", "동률 아님"],
  ["those who are tied have not all met", "동률인 선수들이 모두 맞붙지는 않음"],
  ["(.+) forfeits\\.", "$1: 불참으로 몰수패"],
  ["(.+) is withdrawn\\.", "$1: 기권"],
  ["(.+) is disqualified\\.", "$1: 실격"],
  ["(.+) is active\\.", "$1: 복귀"],
  ["The match of (.+) has a new result\\.", "$1의 경기 결과가 정정되었습니다."],
  ["The match of (.+) is played again\\.", "$1의 경기를 다시 합니다."],
  ["(.+) and (.+) meet again at table (\\d+)\\.", "$1 님과 $2 님이 $3번 테이블에서 다시 만납니다."],
  ["(.+) came after these pairings: .*", "$1 님은 대진을 짠 뒤에 왔습니다. 대진을 다시 짜세요."],
  ["(.+) misses the cut by seeding alone: .*", "$1 님은 완전한 동률이지만 시드 때문에 탈락합니다."],
  ["No pairing without a rematch was found: (\\d+) .*", "재대결 $1건을 피할 수 없습니다."],
  ["Only one team has (\\d+) players, .*", "$1인 팀이 하나뿐이라 비교할 상대가 없습니다."],
  [
    "Teams have (\\d+) to (\\d+) players, .*",
    "팀 인원이 $1~$2명으로 달라 난이도도 다릅니다. 설정에서 인원별 순위를 고를 수 있습니다.",
  ],
  ["(\\d+) of the players have no team, .*", "$1명은 팀이 없어, 팀을 정해야 경기할 수 있습니다."],
  ["Place (\\d+) pays (\\S+), more than place (\\d+) .*", "$1위의 승점($2)이 $3위보다 높습니다."],
  ["Every place pays the same\\.", "모든 순위의 승점이 같습니다."],
  ["A draw pays (\\S+), (?:more than|as much as) a win .*", "무승부의 승점($1)이 승리 이상입니다."],
  ["A draw pays (\\S+), less than a loss .*", "무승부의 승점($1)이 패배보다 낮습니다."],
  ["A bye pays (\\S+), more than a win .*", "부전승의 승점($1)이 승리보다 높습니다."],
  ["The cut is smaller than .*", "본선 인원이 조의 수보다 적어 조 1위도 탈락할 수 있습니다."],
  [
    "a round needs at least 2 players who .* (\\d+)",
    "체크인한 선수가 2명 이상 필요합니다(현재 $1명).",
  ],
  ["a round needs at least 2 players, .* (\\d+)", "선수가 2명 이상 필요합니다(현재 $1명)."],
  ["a deal needs at least 2 teams, .* (\\d+):.*", "팀이 2개 이상 필요합니다(현재 $1개)."],
  ["Only sheet (\\d+) was read\\.", "$1번째 시트만 읽었습니다."],
  ["Above the header, row (.+) was left out\\.", "머리글 위의 $1행은 제외했습니다."],
  ["There is no header, .*", "머리글이 없어 이름만 읽었습니다."],
  ["Row (\\d+) was left out as a total\\.", "$1행은 합계로 보여 제외했습니다."],
  [
    "(.+) is in rows ([\\d, ]+): each is .*",
    "$1: $2행에 같은 이름이 있어 각각 다른 선수로 등록합니다.",
  ],
  ["the roster holds no names", "명단에 이름이 없습니다."],
  ["row (\\d+): the name is missing", "$1행에 이름이 없습니다."],
  ["row (\\d+): the id (.+) is already in row (\\d+)", "$1행의 ID $2: $3행에 이미 있습니다."],
  [
    "row (\\d+) has several columns, .*",
    "어느 열이 이름인지 알 수 없습니다. 그 열의 머리글을 ‘이름’으로 하세요.",
  ],
].map(([english, korean]) => [new RegExp(`^${english}$`), korean]);

/** The terms of a figure's working. */
const TERMS = [
  [/\(round (\d+): place (\d+) of (\d+)\)/g, "($1라운드: $3명 중 $2위)"],
  [/\(round (\d+): won by forfeit\)/g, "($1라운드: 몰수승)"],
  [/\(round (\d+): won\)/g, "($1라운드: 승)"],
  [/\(round (\d+): drew\)/g, "($1라운드: 무)"],
  [/\(round (\d+): lost\)/g, "($1라운드: 패)"],
  [/\(round (\d+): bye\)/g, "($1라운드: 부전승)"],
  [/\(round (\d+): forfeited\)/g, "($1라운드: 몰수패)"],
  [/\(round (\d+)\)/g, "($1라운드)"],
  [/\(deal (\d+): beat (\d+), tied (\d+), behind (\d+)\)/g, "($1번째 딜: $2승 $3무 $4패)"],
  [/\(deal (\d+): forfeited\)/g, "($1번째 딜: 몰수패)"],
  [/\((?:bye|won by forfeit): own points\)/g, "(상대 없음: 자기 승점)"],
  [/(\d) \(mean of /g, "$1 (평균: "],
  [/, leaving out (\d)/g, ", 제외: $1"],
];

/** @param {string} english */
export function sentence(english) {
  const found = language === "ko" && SENTENCES.find(([pattern]) => pattern.test(english));
  return found ? english.replace(...found) : english;
}

/** How a figure arose. @param {{name: string, working: string}} figure */
export function workingWords({ name, working }) {
  if (language !== "ko") return working;
  const exit = name === "knockout" && /^(.+): place (\d+)$/.exec(working);
  if (exit) return `${sentence(exit[1])}: ${exit[2]}위`;
  return TERMS.reduce((said, term) => said.replace(...term), sentence(working));
}
