"""The need machine at work. The search in focus is the state's own, and the others are shelved."""

from collections.abc import Iterable

from shopwalker.fst import symbols
from shopwalker.fst.fact_table import FactInput
from shopwalker.fst.machine import Hearing, Machine, Output, Run, Send, swapped
from shopwalker.fst.machines.phase import contradicted
from shopwalker.fst.need_table import NEED, NeedInput, NeedOutput
from shopwalker.fst.phase_table import PhaseInput
from shopwalker.fst.product_table import ProductInput
from shopwalker.fst.question_table import QuestionInput
from shopwalker.state import NeedStatus, Source, State, Status, acts
from shopwalker.state.copies import changed
from shopwalker.state.needs import Need, Shelved

_HEARS: Hearing = {
    acts.EndOfMessage: lambda run, act: (
        [] if act.undone or act.aside else [(run.state.need(), NeedInput.MOVE)]
    ),
    acts.Shown: lambda run, _: [(run.state.need(), NeedInput.SHOW)],
    acts.Sort: lambda run, _: [(run.state.need(), NeedInput.SORT)],
    acts.Reconsider: lambda run, _: [(run.state.need(), NeedInput.RECONSIDER)],
    acts.Accept: lambda run, act: [(symbols.chosen_for(act, run.state), NeedInput.CHOOSE)],
    acts.OpenNeed: lambda run, _: [(run.state.need(0), symbols.opening(run.state))],
    acts.FocusNeed: lambda run, act: [(run.state.need(act.need), NeedInput.FOCUS)],
    acts.DropNeed: lambda run, act: [(run.state.need(act.need), NeedInput.DROP)],
}


def _inherited(state: State) -> Shelved:
    """What a new search starts with: the profile and the exclusions."""
    facts = (fact.ban or fact for fact in state.facts)
    return Shelved(tuple(f for f in facts if f.status is Status.EXCLUDED or f.source is Source.PROFILE))


def _take_up(run: Run, search: Shelved, focus: int) -> None:
    run.change(facts=search.facts, slots=search.slots, estimate=search.estimate, focus=focus)
    run.browse(page=search.page, order=search.order, liked=search.liked, chosen=search.chosen)
    run.browse(discussed=None, named=None)


def _adopt(run: Run, need: Need) -> Need:
    run.change(focus=need.number)
    return need


def _take_focus(run: Run, need: Need) -> Need:
    state, browsing = run.state, run.state.browsing
    if need.number != state.focus:
        page = browsing.page, browsing.order, browsing.liked, browsing.chosen
        left = Shelved(state.facts, state.slots, state.estimate, *page)
        run.change(
            needs=tuple(changed(n, shelved=left) if n.number == state.focus else n for n in state.needs)
        )
        _take_up(run, need.shelved or _inherited(state), need.number)
    return changed(need, shelved=None)


def _give_up(run: Run, need: Need) -> Need:
    if need.number == run.state.focus:
        _take_up(run, _inherited(run.state), 0)
    return need


def _keep_choice(run: Run, need: Need) -> Need:
    if not isinstance(run.act, acts.Accept):
        return need
    run.browse(chosen=run.act.product)
    return need


def _keep_page(run: Run, need: Need) -> Need:
    if isinstance(run.act, acts.Shown):
        browsing, page = run.state.browsing, run.act.products
        discussed = browsing.discussed if page in (browsing.page, (browsing.discussed,)) else browsing.named
        run.browse(page=page, discussed=discussed, named=None)
    return need


def _keep_order(run: Run, need: Need) -> Need:
    if isinstance(run.act, acts.Sort):
        run.browse(order=run.act.order)
    return need


def _clear_page(run: Run, need: Need) -> Need:
    browsing = run.state.browsing
    if browsing.page or browsing.seen or browsing.liked or browsing.discussed:
        run.browse(page=(), seen=frozenset(), liked=None, discussed=None)
    return need


def _others(run: Run, need: Need) -> Iterable[Need]:
    return (other for other in run.state.needs if other.number != need.number)


def _successor(run: Run, _: Need) -> Iterable[Need]:
    waiting = [need for need in run.state.needs if need.status is NeedStatus.WAITING]
    return [] if run.state.focus else waiting[:1]


def _if_it_had_the_focus(machine: str, input: str) -> Send:
    return Send(machine, input, lambda run, need: [] if need.shelved else [run.at_hand(machine)])


def _phase_if_all_met(run: Run, _: Need) -> Iterable[object]:
    return [run.at_hand("phase")] * ({need.status for need in run.state.needs} == {NeedStatus.MET})


def _find(state: State, attribute: str, value: str) -> Need:
    number = attribute or value
    if number and not number.isdecimal():
        raise ValueError(f"a need is named by its number, not {number!r}")
    return state.need(int(number) if number else None)


MACHINE = Machine(
    NEED,
    "thing being shopped for",
    _HEARS,
    {
        NeedOutput.ADOPT: Output("makes the search at hand its own", _adopt),
        NeedOutput.TAKE_FOCUS: Output(
            "shelves the search in focus and takes up its own; a new one has the profile and exclusions",
            _take_focus,
            (
                Send("need", NeedInput.LEAVE, _others),
                Send("phase", PhaseInput.CHANGE_NEED),
                Send("question", QuestionInput.VOID),
                Send("fact", FactInput.RESUME, contradicted),
            ),
        ),
        NeedOutput.GIVE_UP: Output(
            "passes the focus to the first need that waits, or closes the dialogue if all the rest are met",
            _give_up,
            (
                _if_it_had_the_focus("phase", PhaseInput.CHANGE_NEED),
                _if_it_had_the_focus("question", QuestionInput.VOID),
                Send("need", NeedInput.FOCUS, _successor),
                Send("phase", PhaseInput.ACCEPT, _phase_if_all_met),
            ),
        ),
        NeedOutput.REFUSE: Output(
            "leaves the act for the reply to explain", sends=(Send("question", QuestionInput.QUERY),)
        ),
        NeedOutput.KEEP_CHOICE: Output("keeps the product that was chosen", _keep_choice),
        NeedOutput.KEEP_PAGE: Output("keeps the page that was shown", _keep_page),
        NeedOutput.KEEP_ORDER: Output("keeps the order that was asked for", _keep_order),
        NeedOutput.CLEAR_PAGE: Output(
            "empties the page; nothing counts as shown",
            _clear_page,
            (Send("product", ProductInput.RECONSIDER, lambda run, _: run.state.products.values()),),
        ),
        NeedOutput.COUNT: Output(
            "counts the message on the need's own clock",
            lambda run, need: changed(need, moves=(*need.moves, run.now)),
        ),
    },
    find=_find,
    keep=lambda state, old, new: changed(
        state, needs=swapped(state.needs, old, new, NeedStatus.NONE, NeedStatus.DROPPED)
    ),
    names=lambda need: (str(need.number), ""),
)
