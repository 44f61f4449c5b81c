import json
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from clonedecon.data import Posterior, Result, make_counts, parse_counts
from clonedecon.io import RESULT_FILES, Run, write_results
from clonedecon.trees import CloneTree

COUNTS = parse_counts(
    make_counts(alt=np.ones((3, 2)), total=9, loci=["007", "=1+1", "a\tb"], samples=["é", "-x"])
)
RESULT = Result(
    patterns=np.array([[0, 0], [1, 1], [0, 1]], dtype=bool),
    clusters=np.array([1, 2, 1]),
    proportions=np.array([[0.5, 0.1], [0.25, 0.6]]),
    noise=0.01,
    cluster_probability=np.array([1, 0.75, 0.5]),
    outlier_probability=np.array([0, 0.25, 0]),
    posterior=Posterior(
        n_clones=pd.Series({2: 0.9, 3: 0.1}),
        log_evidence=-12.5,
        prevalence=np.linspace(0, 1, 101)[:, None, None] * np.ones((3, 2)),
        trees=np.array([[-1, 0], [-1, -1]]),
        tree_probabilities=np.array([0.8, 0.2]),
    ),
)
TREE = CloneTree(np.array([-1, 0]))
RUN = Run("seqclone", {"n_clones": None}, seed=3)
OTHER_RESULT = Result(
    patterns=RESULT.patterns, clusters=np.array([0, 2, 2]), proportions=RESULT.proportions / 2
)


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_tables(tmp_path):
    write_results(tmp_path / "new" / "out", COUNTS, RESULT, TREE, RUN)
    files = contents(tmp_path / "new" / "out")
    assert files["mutations.tsv"].splitlines() == [
        "mutation_id\tcluster_id\tcluster_probability\toutlier_probability",
        "007\t1\t1\t0",
        "'=1+1\t2\t0.75\t0.25",
        '"a\tb"\t1\t0.5\t0',
    ]
    assert files["clusters.tsv"].splitlines() == [
        "cluster_id\tsample_id\tsize\tprevalence\tprevalence_lower\tprevalence_upper",
        "1\té\t2\t0.75\t0.05\t0.95",
        "1\t'-x\t2\t0.7\t0.05\t0.95",
        "2\té\t1\t0.25\t0.05\t0.95",
        "2\t'-x\t1\t0.6\t0.05\t0.95",
    ]
    assert files["genotypes.tsv"].splitlines() == [
        "mutation_id\tclone_1\tclone_2",
        "007\t1\t1",
        "'=1+1\t0\t1",
        '"a\tb"\t1\t1',
    ]
    assert files["proportions.tsv"].splitlines() == [
        "sample_id\tbackground\tclone_1\tclone_2",
        "é\t0.25\t0.5\t0.25",
        "'-x\t0.3\t0.1\t0.6",
    ]
    assert files["tree.nwk"] == TREE.to_newick() + "\n"


def test_record(tmp_path):
    write_results(tmp_path, COUNTS, RESULT, TREE, RUN)
    record = json.loads((tmp_path / "run.json").read_text())
    assert (record["format_version"], record["method"], record["seed"]) == (1, "seqclone", 3)
    assert record["summary"] == {
        "n_mutations": 3,
        "samples": ["é", "-x"],
        "n_clones": 2,
        "noise": 0.01,
        "dispersion": 0,
        "error_rate": 0,
        "edge_support": None,
        "parents": [0, 1],
        "conflicts": [],
        "n_clones_posterior": {"2": 0.9, "3": 0.1},
        "log_evidence": -12.5,
        "trees": [{"parents": [0, 1], "probability": 0.8}, {"parents": [0, 0], "probability": 0.2}],
    }


def test_a_result_without_a_posterior_leaves_those_cells_empty(tmp_path):
    write_results(tmp_path, COUNTS, OTHER_RESULT, TREE, RUN)
    files = contents(tmp_path)
    assert files["mutations.tsv"].splitlines()[1] == "007\t0\t\t"
    assert files["clusters.tsv"].splitlines()[1] == "0\té\t1\t0\t\t"


def test_an_interruption_at_any_step_leaves_the_earlier_results(tmp_path, monkeypatch):
    out, expected = tmp_path / "out", tmp_path / "expected"
    for folder, result, run in (out, RESULT, RUN), (expected, OTHER_RESULT, replace(RUN, seed=4)):
        write_results(folder, COUNTS, result, TREE, run)
        (folder / "notes.txt").write_text("mine")
    before, move = contents(out), Path.replace

    def interrupt_after(n_moves):
        moves = count()

        def move_then_interrupt(source, target):
            move(source, target)
            if next(moves) == n_moves:
                raise KeyboardInterrupt

        monkeypatch.setattr(Path, "replace", move_then_interrupt)

    for n_moves in range(2 * len([RESULT_FILES.record, *RESULT_FILES.files])):
        interrupt_after(n_moves)
        with pytest.raises(KeyboardInterrupt):
            write_results(out, COUNTS, OTHER_RESULT, TREE, replace(RUN, seed=4))
        assert contents(out) == before

    monkeypatch.undo()
    write_results(out, COUNTS, OTHER_RESULT, TREE, replace(RUN, seed=4))
    assert contents(out) == contents(expected) != before


def test_a_full_disk_leaves_the_earlier_results(tmp_path, monkeypatch):
    write_results(tmp_path, COUNTS, RESULT, TREE, RUN)
    before = contents(tmp_path)

    def full(*args, **kwargs):
        raise OSError("no space")

    monkeypatch.setattr(Path, "write_text", full)
    with pytest.raises(OSError, match="no space"):
        write_results(tmp_path, COUNTS, OTHER_RESULT, TREE, RUN)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["mutations.tsv", "run.json"])
def test_a_users_file_with_a_results_name_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("[]")
    with pytest.raises(FileExistsError, match=name):
        write_results(tmp_path, COUNTS, RESULT, TREE, RUN)
    assert contents(tmp_path) == {name: "[]"}
