// Each language that has a folder here, with its name in that language.

export const LANGUAGES = {
  en: "English",
  ko: "한국어",
};
