from movingdots.pooling import ROUNDS

POOLING = f"{WORK}/pooling"
SITTINGS_PER_JOB = 20


def sitting_files(sittings):
    paths = ["/".join(key) for key in sittings]
    return {
        "responses": [responses_file(path, plan().pooled_model) for path in paths],
        "fits": [f"{OUT}/fits/{path}/{plan().pooled_model}.json" for path in paths],
    }


def sampled_sittings(wildcards):
    return plan().sittings[int(wildcards.first) :][:SITTINGS_PER_JOB]


def pooling_round(number):
    firsts = range(0, len(plan().sittings), SITTINGS_PER_JOB)
    return {
        "aim": f"{POOLING}/aim/{number}.pickle",
        "samples": [f"{POOLING}/samples/{number}/{first}.pickle" for first in firsts],
    }


def earlier_samples(wildcards):
    number = int(wildcards.round) - 1
    return [f"{POOLING}/samples/{number}/{wildcards.first}.pickle"] if number >= 0 else []


def foci():
    """Regressions are numbered, which keeps users' names out of paths."""
    return [None, *plan().groups, *plan().traits]


def findings_files(needed):
    def files(wildcards):
        numbers = [number for number, focus in enumerate(foci()) if not focus or needed(focus)]
        return expand(rules.pooling_regression.output.findings, focus=numbers)

    return files


def recovered_sittings(wildcards):
    """The synthetic people of one job take sittings from all through the cohort."""
    sittings, people = plan().sittings, SETTINGS["recovery"]["participants"]
    own = range(people)[int(wildcards.first) :][:PEOPLE_PER_JOB]
    return [sittings[person * len(sittings) // people] for person in own]
