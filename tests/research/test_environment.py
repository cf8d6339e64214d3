"""Proofs that are built move by move."""

import json
import random

import pytest

import mmcore

GOAL = "( ph -> ( A + B ) e. RR )"
GIVEN = ("( ph -> A e. RR )", "( ph -> B e. NN )")


@pytest.fixture(scope="module")
def environment(set_mm):
    return mmcore.Environment(mmcore.Prover(set_mm))


@pytest.fixture
def sum_is_real(environment):
    return environment.statement(GOAL, hypotheses=GIVEN)


def test_states_branch_and_never_change(sum_is_real):
    first, second = sum_is_real.apply("syl"), sum_is_real.apply("readdcld")
    done = second.apply("nnred")
    refined = first.refine(r"( ph -> ( A e. RR /\ B e. RR ) )")
    assert sum_is_real.goals == (GOAL,) and sum_is_real.hypotheses == GIVEN
    assert first.goals == ("( ph -> &W1 )", "( &W1 -> ( A + B ) e. RR )")
    assert refined.goals[1] == r"( ( A e. RR /\ B e. RR ) -> ( A + B ) e. RR )"
    assert str(second).splitlines()[1:] == [f"given |- {GIVEN[1]}", "goal 0: ( ph -> B e. RR )"]
    assert done.is_proved and done.result().proof == "( nnred readdcld ) ABCDACEFG"
    assert second.result().proof is None and second.result().gaps == second.goals


def test_a_search_fixes_the_work_variables_of_other_goals(sum_is_real):
    state = sum_is_real.apply("syl").prove(1, passes=200)
    assert state.goals == (r"( ph -> ( A e. RR /\ B e. RR ) )",)
    assert "readdcl" in state.prove(passes=200).result().proof


def test_a_stated_formula_serves_moves_and_searches_in_both_views(sum_is_real):
    state = sum_is_real.have("( ph -> B e. RR )")
    assert state.apply("readdcld", 1).goals == ("( ph -> B e. RR )",)
    assert state.apply("readdcld", 1).tactic().result().proof
    assert state.prove(1, passes=200).apply("nnred").result().proof
    state = sum_is_real.apply("(other view)").apply("(assume)").have("( B + 1 ) e. CC")
    assert state.goals == ("ph => ( B + 1 ) e. CC", "ph & ( B + 1 ) e. CC => ( A + B ) e. RR")
    assert state.apply("readdcl", 1).tactic().result().proof


def test_a_case_split_whose_formula_stays_free_is_written(sum_is_real):
    state = sum_is_real.apply("(other view)").apply("pm2.61d")
    assert state.prove(passes=200).prove(passes=200).result().proof


def test_tactics_prove_and_refute(environment):
    assert environment.statement("( ; 1 2 x. 3 ) = ; 3 6").tactic().result().proof
    assert environment.statement("( 2 + 2 ) = 5").tactic().reason.startswith("false ")


def test_a_bad_move_is_an_answer_and_leaves_the_state_as_it_was(environment, sum_is_real):
    open_goal = environment.statement("( ph -> A. x ph )").apply("syl").apply("id")
    for answer, words in [
        (sum_is_real.apply("no such label"), "no statement"),
        (sum_is_real.apply("wi"), "not an assertion"),
        (sum_is_real.apply("ax-1"), "does not unify"),
        (sum_is_real.apply("syl/1"), "clause view"),
        (sum_is_real.apply("(rewrite: 9)"), "no such move"),
        (sum_is_real.apply("syl", 1), "no goal 1"),
        (sum_is_real.prove(-1), "no goal -1"),
        (sum_is_real.have("( ph ->"), "ends too early"),
        (sum_is_real.refine("( ph -> ph )"), "does not unify"),
        (environment.theorem("syl").apply("syl"), "before the theorem"),
        (open_goal.apply("ax-5"), "$d"),
        (open_goal.prove(passes=5), "out of passes"),
    ]:
        assert not answer and words in answer.reason
    assert sum_is_real.goals == (GOAL,) and sum_is_real.moves(5) == {}


def test_the_provers_restrictions_hold(propositional):
    prover = mmcore.Prover(mmcore.Database(propositional), avoid=["ax-transpose"])
    state = mmcore.Environment(prover).statement("( -. -. p -> p )")
    assert "forbid" in state.apply("unnegate").reason and "unnegate" not in state.moves()
    assert "no clause view" in state.apply("(other view)").reason


@pytest.mark.filterwarnings("ignore:.* uses the discouraged")
def test_listed_moves_apply_and_finished_walks_verify(databases, tmp_path, metamath):
    database, rng, results = mmcore.Database(databases / "nf.mm"), random.Random(0), []
    environment = mmcore.Environment(mmcore.Prover(database, rules=False))
    for label in database.theorems("valid")[::6]:
        states = [environment.theorem(label)]
        for _ in range(6):
            state = rng.choice(states[-2:])
            goal = rng.randrange(len(state.goals) or 1)
            for move in list(state.moves(goal))[:2][::-1]:
                states.append(state.apply(move, goal))
                assert states[-1], (label, move)
        state = states[-1]
        while state and not state.is_proved:
            state = state.prove(passes=10)
        results += [state.result()] if state else []
    assert len(results) > 30 and [it.reason for it in results if not it.proof] == []
    # A complete proof would be kept, so the walks are written over `?`.
    mmcore.blind(database, "valid", tmp_path / "blinded.mm")
    blinded = mmcore.Database(tmp_path / "blinded.mm")
    blinded.write(tmp_path / "walked.mm", results)
    still_open = mmcore.Database(tmp_path / "walked.mm").open_theorems()
    assert set(blinded.open_theorems()) - set(still_open) == {it.label for it in results}
    said = metamath(tmp_path / "walked.mm", "verify proof *")
    assert "100%" in said and "?Error" not in said


def test_the_last_goal_stays_open_if_its_glue_cannot_be_written(environment):
    # Taking one of three conjuncts needs a lemma that comes after this theorem.
    state = environment.theorem("sylanl1").apply("imp31").apply("(other view)")
    state = state.apply("biortn/4").apply("(join: 3)").apply("olc/1", 3)
    while state and len(state.goals) > 1:
        state = state.prove(passes=10)
    assert not state.is_proved and "no goal and no proof" in state.prove(passes=10).reason


def test_a_last_move_that_gives_no_proof_is_not_listed(databases):
    prover = mmcore.Prover(mmcore.Database(databases / "nf.mm"), rules=False)
    environment = mmcore.Environment(prover)
    state = environment.theorem("simp2").apply("(other view)")
    assert "glue" in state.apply("(assume)").reason and "(assume)" not in state.moves()

    # Here two assumptions with work variables unify with each other, and must be told apart.
    state = environment.theorem("3exbidv").apply("(other view)").apply("pm2.61d/1")
    state = state.apply("jaoi/1", 1)
    for goal in 2, 1, 0, 0:
        state = state.prove(goal, passes=10)
    assert state.is_proved and state.result().proof


def test_states_are_equal_if_their_goals_are(environment, sum_is_real):
    direct = sum_is_real.apply("readdcld")
    roundabout = sum_is_real.have(GIVEN[0]).apply("readdcld")
    assert direct.history != roundabout.history
    assert len({direct, roundabout, sum_is_real}) == 2
    assert sum_is_real != environment.statement(GOAL)


def test_a_history_rebuilds_a_state(environment, sum_is_real):
    state = sum_is_real.apply("syl").prove(1, passes=200).have("( ph -> B e. RR )").tactic()
    history = json.loads(json.dumps(state.history))
    assert state.history[:2] == (
        mmcore.Move("apply", "syl"),
        mmcore.Move("prove", "", 1, None, 200),
    )
    rebuilt = environment.statement(GOAL, hypotheses=GIVEN).replay(history)
    assert rebuilt == state and rebuilt.history == state.history
    assert sum_is_real.replay([("apply", "syl"), ("apply", "1re")]).reason.startswith("move 2 ")


def test_the_critic_prefers_the_move_that_leads_somewhere(sum_is_real):
    right, wrong = sum_is_real.apply("readdcld"), sum_is_real.apply("nnred")
    assert sum_is_real.value == 0 > right.value > wrong.value
    assert right.value != sum_is_real.moves()["readdcld"]
    assert right.apply("nnred").value == right.value


def test_each_move_has_its_statement(sum_is_real):
    statements = sum_is_real.statements()
    assert statements.keys() == sum_is_real.moves().keys()
    assert statements["syl"] == "( ph -> ps ) & ( ps -> ch ) => ( ph -> ch )"
    assert statements["(other view)"] == "(other view)"
    clauses = sum_is_real.apply("(other view)").apply("(assume)").statements().values()
    assert "B e. RR & A e. RR => ( A + B ) e. RR" in clauses
