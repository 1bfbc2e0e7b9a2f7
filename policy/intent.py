"""The engine's acts that follow from a message: the estimate of buying against browsing, and decay."""

from collections.abc import Iterator, Sequence
from math import sqrt

from shopwalker.policy.settings import IntentSettings, PolicySettings
from shopwalker.state import (
    Act,
    Bind,
    Decline,
    Demote,
    Estimate,
    Forget,
    Intent,
    OverrideReset,
    Remark,
    Schema,
    Source,
    State,
    Status,
    Topic,
    Withdraw,
)
from shopwalker.state.changes import Change, took
from shopwalker.state.schema import TEXT

_LOOKING, _DEFLECTION = Remark(Topic.JUST_LOOKING), Remark(Topic.DEFLECTION)
_HESITANT = (Decline, Demote, Forget, Withdraw, OverrideReset)


def upkeep(
    state: State, changes: Sequence[Change], schema: Schema, intent: IntentSettings, policy: PolicySettings
) -> Iterator[Act]:
    """An aside or an undo is evidence of nothing."""
    if took(changes, "need", "move"):
        yield from decay(state, schema, policy)
        if intent.enabled and (state.focus or _LOOKING in state.queries):
            yield estimate(state, list({id(c.act): c.act for c in changes}.values()), intent)


def estimate(state: State, acts: Sequence[Act], settings: IntentSettings) -> Estimate:
    """One step of a Kalman filter over a scalar: 0 is browsing and 1 is buying."""
    before = state.estimate or Estimate(Intent.UNSURE, 0.5, settings.variance)
    mean, variance = before.mean + settings.drift * (1 - before.mean), before.variance + settings.wander
    for observed, noise in _observations(state, acts, settings):
        gain = variance / (variance + noise)
        mean, variance = mean + gain * (observed - mean), (1 - gain) * variance
    sure = abs(mean - 0.5) > settings.margin * sqrt(variance)
    intent = Intent.UNSURE if not sure else Intent.BUYING if mean > 0.5 else Intent.BROWSING
    return Estimate(intent, round(mean, 4), round(variance, 4))


def _observations(
    state: State, acts: Sequence[Act], settings: IntentSettings
) -> Iterator[tuple[float, float]]:
    firm = [f for f in state.facts if f.status in (Status.HARD, Status.EXCLUDED) and f.attribute != TEXT]
    yield min(1.0, len(firm) / settings.decided), settings.facts_noise
    if binds := [act for act in acts if isinstance(act, Bind) and act.attribute != TEXT]:
        sure = [1.0 if bind.must else max(0.0, 2 * bind.confidence - 1) for bind in binds]
        yield sum(sure) / len(sure), settings.confidence_noise
    if _LOOKING in acts:
        yield 0.0, settings.looking_noise
    if _DEFLECTION in acts or any(isinstance(act, _HESITANT) for act in acts):
        yield 0.0, settings.hesitation_noise


def decay(state: State, schema: Schema, settings: PolicySettings) -> Iterator[Demote]:
    """Soften, twice, the wishes that go unmentioned. Nobody's size fades for not being repeated."""
    for fact in state.wanted() if settings.decay < 1 else ():
        lasting = (
            fact.must or fact.quoted or fact.source is Source.PROFILE or not schema[fact.attribute].decays
        )
        age = state.since(fact.turn)
        if not lasting and age in (settings.decay_after, 2 * settings.decay_after):
            yield Demote(fact.attribute, fact.value, round(fact.confidence * settings.decay, 4), decay=True)
