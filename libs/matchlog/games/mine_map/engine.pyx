# cython: boundscheck=False, wraparound=False, cdivision=True
"""Mine Map's compiled step, for Python. Actions are integers: notation.py converts them."""

from cpython.array cimport array, clone
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from matchlog.core.chance cimport quick_below, quick_deal, read_deal
from matchlog.core.compiled cimport ReportReader, Report
from matchlog.games.mine_map.actions cimport in_menu_order
from matchlog.games.mine_map.checks cimport allows, broken_invariant
from matchlog.games.mine_map.dealing cimport read_rules, set_up, shuffle_hidden
from matchlog.games.mine_map.flow cimport advance, begin, is_waiting, play
from matchlog.games.mine_map.policy cimport best_rated, rate_menu
from matchlog.games.mine_map.serialization cimport encoding_of, read_view, view_of
from matchlog.games.mine_map.state cimport *

from matchlog.core.errors import InputError
from matchlog.games.mine_map import checks, state as pieces
from matchlog.games.mine_map.cards import SUPPORT_FACES, SUPPORT_NAMES
from matchlog.games.mine_map.declarations import DECLARATIONS
from matchlog.games.mine_map.view import SupportCard

cdef ReportReader READER = ReportReader(DECLARATIONS, pieces.EffectKind, checks.RefusalKind)
# An array, since boxing every action for a list would take longer than the step.
cdef array NO_ACTIONS = array("i")


cdef class Engine:
    """One position. `start` and `from_view` make one, from settled options."""

    def __init__(self):
        raise TypeError("use Engine.start or Engine.from_view")

    cdef int configure(self, int players, object options, bytes deal) except -1:
        read_rules(&self.state.rules, players, options)
        read_deal(&self.state.deal, deal)
        self.faces = tuple([
            SupportCard(name, options.price(name), SUPPORT_FACES[name].text)
            for name in SUPPORT_NAMES
        ])
        return 0

    @staticmethod
    def start(int players, options, bytes deal, setup):
        """A new match, and the effects of setting it up."""
        cdef Engine engine = Engine.__new__(Engine)
        cdef Report report
        report.count = 0
        engine.configure(players, options, deal)
        set_up(&engine.state, setup, &report)
        if not engine.state.deck.size:
            raise InputError("setup: the map deck must not be empty once the row is dealt")
        begin(&engine.state, &engine.menu, &report)
        return engine, READER.effects(&report)

    @staticmethod
    def from_view(int players, options, bytes deal, view):
        """A position that gives this view, with its hidden orders from the deal."""
        cdef Engine engine = Engine.__new__(Engine)
        engine.configure(players, options, deal)
        read_view(&engine.state, view)
        cdef const char* problem = broken_invariant(&engine.state, NULL)
        if problem != NULL:
            raise InputError(f"not a view of this table: {problem.decode()}")
        shuffle_hidden(&engine.state)
        if not is_waiting(&engine.state, &engine.menu):
            raise InputError("not a view of this table: no position gives it")
        return engine

    @property
    def decider(self):
        """The only seat that has legal actions; None after the end."""
        return None if self.state.phase == OVER else decider(&self.state)

    @property
    def score(self):
        return self.state.score

    @property
    def turns(self):
        return self.state.turns

    @property
    def deadline_ms(self):
        return self.state.deadline_ms if self.state.rules.turn_ms and self.menu.count else None

    def legal(self):
        """The decider's actions. There are none exactly when the match is over."""
        cdef array actions = clone(NO_ACTIONS, self.menu.count, zero=False)
        memcpy(actions.data.as_voidptr, self.menu.actions, self.menu.count * sizeof(Action))
        return actions

    def apply(self, Action action, /):
        """Plays one of `legal` for the decider: the fast way, with no effects and no time."""
        if not allows(&self.state, &self.menu, decider(&self.state), action, NULL):
            raise ValueError(f"{action} is not a legal action")
        play(&self.state, in_menu_order(&self.state, action), &self.menu, NULL)

    def act(self, int seat, Action action, int64_t now_ms):
        """Plays an action and returns its effects; or returns a refusal, and changes nothing."""
        cdef Report report
        report.count = 0
        cdef bint accepted = allows(&self.state, &self.menu, seat, action, &report)
        if accepted:
            self.state.now_ms = now_ms
            play(&self.state, in_menu_order(&self.state, action), &self.menu, &report)
        return READER.outcome(accepted, &report)

    def stop(self, Ending ending):
        """Ends the match as it stands."""
        cdef Report report
        report.count = 0
        finish(&self.state, ending, &report)
        self.menu.count = 0
        return READER.effects(&report)

    def shift_deadline(self, int64_t delta_ms):
        if self.deadline_ms is not None:
            self.state.deadline_ms += delta_ms

    def redeal(self, bytes deal):
        read_deal(&self.state.deal, deal)
        shuffle_hidden(&self.state)

    def copy(self):
        cdef Engine copied = Engine.__new__(Engine)
        copied.state, copied.menu, copied.faces = self.state, self.menu, self.faces
        return copied

    def view(self):
        return view_of(&self.state, self.faces)

    def hidden_orders(self):
        """The map deck and the support deck, each from the top."""
        cdef const Pile* deck = &self.state.deck
        cdef const Pile* support = &self.state.support_deck
        names = [SUPPORT_NAMES[number] for number in support.items[:support.size]]
        return list(deck.items[:deck.size]), names

    def encode(self):
        return encoding_of(&self.state)

    def ratings(self):
        """For each of `legal`, how good it looks by the greedy bot's rules of thumb."""
        cdef int ratings[MAX_ACTIONS]
        cdef int index
        rate_menu(&self.state, &self.menu, ratings)
        return [ratings[index] for index in range(self.menu.count)]

    def try_action(self, Action action, int deals, uint64_t seed):
        """Plays an action, then greedily to the end, on fresh deals of all that is hidden.

        Returns the sums of the scores, of the wins and of the turns. The deals depend only on
        the seed. The position is left as it is, and the GIL is released.
        """
        cdef State state
        cdef Menu menu
        cdef int64_t score = 0, wins = 0, turns = 0
        if not allows(&self.state, &self.menu, decider(&self.state), action, NULL):
            raise ValueError(f"{action} is not a legal action")
        cdef State start = self.state
        with nogil:
            for _ in range(deals):
                deal_afresh(&state, &start, &seed)
                play(&state, in_menu_order(&state, action), &menu, NULL)
                while menu.count:
                    play(&state, best_rated(&state, &menu), &menu, NULL)
                score += state.score
                wins += state.score == CARDS
                turns += state.turns
        return score, wins, turns

    def random_playouts(self, int64_t count, uint64_t seed, bint checked=False):
        """Plays uniformly random matches from here, each on a fresh deal; returns their steps.

        With `checked`, every position is tested against the invariants. The GIL is released.
        """
        cdef State state, start = self.state
        cdef Menu menu
        cdef int64_t steps = 0
        cdef const char* problem = NULL
        with nogil:
            while count > 0 and problem == NULL:
                count -= 1
                deal_afresh(&state, &start, &seed)
                advance(&state, &menu, NULL)
                while menu.count and problem == NULL:
                    play(&state, menu.actions[quick_below(&seed, menu.count)], &menu, NULL)
                    steps += 1
                    if checked:
                        problem = broken_invariant(&state, &menu)
        if problem != NULL:
            raise AssertionError(f"{problem.decode()}, in {view_of(&state, self.faces)}")
        return steps


cdef void deal_afresh(State* state, const State* start, uint64_t* seed) noexcept nogil:
    state[0] = start[0]
    quick_deal(seed, &state.deal)
    shuffle_hidden(state)
