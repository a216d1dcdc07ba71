"""The project's own comparison on the sprint: its chart, and the situations that were drawn to be judged again."""

import random
from statistics import fmean

from support import ROOT

from m2000.campaigns.formats.report import CampaignReport
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import load_run
from m2000.documents.loader import load

STUDY = ROOT / "results" / "memory-sprint"
TITLE = "Claude on sprint-blue: each dot is a run, and each bar the mean of seven"
LANES = {"A": "No instructions", "B": "Style advice (placebo)", "C": "“Keep notes”", "D": "“Keep every message”"}


def stored_report():
    return load(STUDY / "report.json", CampaignReport)


def all_marks():
    """Every situation of every run, by its pair, lane and id."""
    runs = {f"{file.parent.name}/{file.name[0]}": file for file in sorted(STUDY.glob("runs/*/*.tar.xz"))}
    results = {name: load_run(RunFolder.at(file)).result for name, file in runs.items()}
    return {f"{name}/{mark.id}": mark for name, result in results.items() for mark in result.situations}


def drawn_situations(marks):
    """The seed is the lock's digest, so nobody chose them."""
    return random.Random(stored_report().lock).sample(sorted(marks), 40)


def study_chart():
    report, left, scale = stored_report(), 190, 4.4
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 226" width="720"',
        'font-family="sans-serif" font-size="14">',
        '<rect width="720" height="226" rx="6" fill="#fff"/>',
        f'<text x="12" y="24" font-weight="bold">{TITLE}</text>',
    ]
    for level in range(0, 101, 25):
        x = left + scale * level
        parts.append(f'<path d="M{x:g} 40V186" stroke="#ddd"/>')
        parts.append(f'<text x="{x:g}" y="202" text-anchor="middle" fill="#555">{level}</text>')
    parts.append(f'<text x="{left + 50 * scale:g}" y="219" text-anchor="middle" fill="#555">Composite score</text>')
    for row, (lane_id, words) in enumerate(LANES.items()):
        y, scores = 60 + 36 * row, [pair.lanes[lane_id].composite_score for pair in report.pairs]
        parts.append(f'<text x="{left - 12}" y="{y + 5}" text-anchor="end">{words}</text>')
        parts.append(f'<rect x="{left}" y="{y - 13}" width="{scale * fmean(scores):.1f}" height="26" fill="#cfe0f5"/>')
        for index, score in enumerate(scores):
            parts.append(f'<circle cx="{left + scale * score:.1f}" cy="{y - 9 + 3 * index}" r="3" fill="#1b4f91"/>')
        parts.append(f'<text x="700" y="{y + 5}" text-anchor="end" font-weight="bold">{fmean(scores):.1f}</text>')
    return "\n".join([*parts, "</svg>\n"])
