from shopwalker.state import Bind, Decline, Exclude, Remark, Topic

DECIDED = [Bind("category", "boots"), Exclude("material", "leather"), Bind("budget", "..80")]


def phases(session, *turns):
    return [session.apply(acts) and session.snapshot()["phase"] for acts in turns]


def test_several_hard_facts_mean_buying_and_a_hedged_one_browsing(demo):
    assert phases(demo.start(), DECIDED) == ["buying"]
    assert phases(demo.start(), [Bind("category", "boots", 0.5), Remark(Topic.JUST_LOOKING)]) == ["browsing"]


def test_one_ambiguous_turn_flips_nothing(demo):
    hesitant = [Decline("color"), Bind("style", "casual", 0.5), Remark(Topic.JUST_LOOKING)]
    assert phases(demo.start(), DECIDED, hesitant) == ["buying", "buying"]


def test_evidence_narrows_the_uncertainty_and_small_talk_is_none(demo):
    session, variances = demo.start(), []
    for acts in (DECIDED, [Bind("color", "black")], [Remark(Topic.SMALL_TALK)]):
        session.apply(acts)
        variances.append(session.explain()["intent"]["variance"])
    assert variances[0] > variances[1] == variances[2]


def test_an_unmentioned_wish_decays_but_no_must_and_no_size(demo):
    session = demo.configured(demo.config.changed({"policy.decay": 0.8, "policy.decay_after": 2})).start()
    session.apply([Bind("color", "red"), Bind("material", "wool", must=True), Bind("size", "8")])
    phases(session, [Bind("feature", "pockets")], [Bind("feature", "hood")])
    statuses = {fact["value"]: fact["status"] for fact in session.snapshot()["facts"]}
    assert (statuses["red"], statuses["wool"], statuses["8"]) == ("soft", "hard", "hard")
