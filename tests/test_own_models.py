import inspect
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import movingdots as md
from helpers import ORIENTATION_TASK, ROOT
from movingdots.data.sitting import Design, Sitting
from movingdots.errors import InputError
from movingdots.likelihood.likelihood import log_likelihood
from movingdots.models import MODELS, available_models, rivals
from movingdots.models.trials import Trials
from movingdots.simulation.design import PAPER
from settings_of_models import ORIENTATIONS, anywhere_in_bounds, scattered_trials, unanswered

HEADER = "import numpy as np\nimport movingdots as md\n"


@pytest.fixture
def documented(tmp_path):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/own-model.md").read_text(), re.DOTALL)
    (tmp_path / "my_models.py").write_text(code)
    return available_models({"model_files": [str(tmp_path / "my_models.py")]})


@pytest.mark.parametrize("design", [PAPER, ORIENTATIONS])
@pytest.mark.parametrize(
    ("name", "truth"),
    [
        ("SERIAL", {"pull": 6, "sigma": 9, "alpha": 0.1}),
        ("ONE_MODE", {"centre": 15, "spread": 20, "sigma_sens": 12, "alpha": 0.1}),
    ],
)
def test_the_documented_models_give_back_what_made_the_data(documented, name, truth, design):
    blank = unanswered(np.random.default_rng(0).choice(PAPER.directions, 2000), 5, design)
    found = md.fit(documented[name], md.simulate(documented[name], truth, like=blank))
    assert found.k == len(truth)
    assert found.parameters == pytest.approx(truth, rel=0.2)


@pytest.mark.parametrize("design", [PAPER, ORIENTATIONS])
@pytest.mark.parametrize(("readout", "ours"), [(md.posterior_mean, "BAYES"), (md.sample, "SAMPLE")])
def test_an_observer_from_a_prior_alone_equals_the_closed_form(readout, ours, design):
    @md.bayesian_observer(readout=readout, theta_exp=md.angle(0), sigma_exp=md.width())
    def THEIRS(theta, theta_exp, sigma_exp):
        return sum(md.von_mises(theta - mode, sigma_exp) for mode in (theta_exp, -theta_exp))

    for seed in range(6):
        rng = np.random.default_rng(seed)
        parameters, sitting = (
            anywhere_in_bounds(THEIRS, rng, design),
            scattered_trials(rng, 8, design),
        )
        assert log_likelihood(THEIRS, parameters, sitting) == pytest.approx(
            log_likelihood(MODELS[ours], parameters, sitting), abs=0.01
        ), parameters


def test_a_model_that_repeats_its_last_answer_is_simulated_trial_by_trial():
    @md.model(again=md.proportion())
    def STICKY(trials, again):
        last = np.where(np.isnan(trials.previous_estimate), 0, trials.previous_estimate)
        fresh = md.von_mises(trials.estimate - trials.direction, 0.1)
        return (1 - again) * fresh + again * md.von_mises(trials.estimate - last, 0.1)

    blank = unanswered(np.random.default_rng(0).uniform(-180, 180, 600), 5, Design((), ()))
    found = md.fit(STICKY, md.simulate(STICKY, {"again": 0.3}, like=blank))
    assert found.parameters["again"] == pytest.approx(0.3, abs=0.06)


def test_a_data_frame_is_read_with_its_columns_for_by_and_for_models():
    @md.model(sigma=md.width(), power=md.number(-2, 2))
    def SCALED(trials, sigma, power):
        width = sigma * (trials["coherence"] / 0.1) ** power
        return md.von_mises(trials.estimate - trials.direction, np.clip(width, 0.02, None))

    rng = np.random.default_rng(0)
    direction, coherence = rng.uniform(0, 180, 800), rng.choice([0.1, 0.2], 800)
    estimate = direction + rng.normal(0, 1 / coherence)
    frame = pd.DataFrame(
        {"participant": "p", "direction": direction, "estimate": estimate, "coherence": coherence}
    )
    study = md.read(frame, design=ORIENTATION_TASK, parameters={"sigma_sens": {"by": "coherence"}})
    sitting = study.responses("p")
    scaled, by_level = md.fit(SCALED, sitting), md.fit("NO_PRIOR", sitting)
    assert scaled.parameters == pytest.approx({"sigma": 10, "power": -1}, rel=0.15)
    assert by_level.parameters["sigma_sens[0.1]"] > by_level.parameters["sigma_sens[0.2]"]
    assert len(md.plot(sitting, scaled, by_level).axes[0].lines) >= 2


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "null"])
def test_a_gap_in_a_column_of_numbers_is_nan_but_in_one_of_text_stays_text(gap):
    columns = {
        "size": np.array(["0,5", gap, "2"], object),
        "site": np.array(["EU", gap, "1"], object),
    }
    sitting = replace(Sitting.of(np.zeros(3), np.zeros(3), 5, PAPER), columns=columns)
    trials = Trials(sitting, np.arange(3))
    np.testing.assert_array_equal(trials["size"], [0.5, np.nan, 2])
    assert list(trials["site"]) == ["EU", gap, "1"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("2 * md.von_mises(error, sigma)", r"WRONG does not integrate to 1.*sums to 2 .*sigma = "),
        ("md.von_mises(error, sigma) - 0.01", r"WRONG gives a density of .*negative.*sigma = "),
        ("md.von_mises(error - trials.previous_direction, sigma)", r"WRONG .*NaN.* trial 1\b"),
        ("md.von_mises(eror, sigma)", r"wrong.py, line 6: NameError.*\n.*eror"),
        ("md.von_mises(error, sigma", r"wrong.py, line 6: SyntaxError"),
        ("trials['contrast level']", r"no column 'contrast level'"),
        ("md.von_mises(error, sigma).sum()", r"WRONG does not integrate to 1"),
    ],
)
def test_a_wrong_model_is_refused_with_its_cause(formula, message, tmp_path):
    (tmp_path / "wrong.py").write_text(
        f"{HEADER}@md.model(sigma=md.width())\ndef WRONG(trials, sigma):\n"
        f"    error = trials.estimate - trials.direction\n    return {formula}\n"
    )
    files = {"model_files": [str(tmp_path / "wrong.py")]}
    with pytest.raises(InputError, match=message):
        md.fit("WRONG", replace(unanswered(PAPER.directions, 5), model_settings=files))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("", "defines no model"),
        ("@md.model(s=md.width())\ndef bayes(trials, s): ...", "the name bayes is taken"),
        ("@md.model(s=md.width())\ndef M(trials, sd): ...", r"declared parameters \(s\)"),
        ("@md.model(s=10)\ndef M(trials, s): ...", r"Use md.width\(\)"),
        ("@md.model(s=md.angle(5, -5))\ndef M(trials, s): ...", "lowest must be below"),
        ("@md.model(bic=md.width())\ndef M(trials, bic): ...", "also a column"),
    ],
)
def test_a_wrong_declaration_is_refused(code, message, tmp_path):
    (tmp_path / "wrong.py").write_text(HEADER + code)
    with pytest.raises(InputError, match=message):
        available_models({"model_files": [str(tmp_path / "wrong.py")]})


def test_the_documented_built_in_model_needs_no_other_edit():
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    namespace = vars(rivals) | {"np": np}
    exec(code, namespace)
    truth = {"theta_exp": 40, "sigma_exp": 15, "sigma_sens": 10, "alpha": 0.05, "reversal": 0.2}
    responses = md.simulate(namespace["REVERSING"], truth, 10, trials=1000)
    found = md.fit(namespace["REVERSING"], responses)
    assert found.parameters["reversal"] == pytest.approx(0.2, abs=0.04)


def test_a_notebook_can_show_the_signature_of_every_public_function():
    functions = filter(inspect.isfunction, (getattr(md, name) for name in dir(md)))
    signatures = {each.__name__: inspect.signature(each) for each in functions}
    assert "responses" in signatures["plot"].parameters
