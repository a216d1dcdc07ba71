"""How version 1 of the scoring reads an answer: letter case counts, and one bad response voids them all."""

from m2000.conductor.stored.folder import ANSWER_NAME, MAX_ANSWER_BYTES
from m2000.conductor.task.answers import AnswerProblems
from m2000.documents.loader import load_data
from m2000.documents.parsing import parse
from m2000.documents.problems import InputError, Problem
from m2000.tasks.checks.answer import Answer
from m2000.tasks.checks.phase_file import PhaseFile


def read_strictly(content: bytes | None, phase: PhaseFile, file: str = ANSWER_NAME) -> tuple[Answer, AnswerProblems]:
    if not phase.asks:
        return Answer(), AnswerProblems()
    if content is None or len(content) > MAX_ANSWER_BYTES:
        remedy = f"Write it as the prompt says, as a plain file of at most {MAX_ANSWER_BYTES // 2**20} MiB"
        return Answer(), AnswerProblems(
            [Problem(file, "", "is missing" if content is None else "is too large", remedy)]
        )
    try:
        data, ambiguities = parse(content, file)
    except InputError as error:
        return Answer(), AnswerProblems(error.problems)
    parts, problems = {}, list[Problem]()
    for ask in phase.asks:
        if not isinstance(data, dict) or data.get(ask) is None:
            problems.append(Problem(file, ask, "is missing", "Add this part: the phase asks for it"))
            continue
        own = [fault for fault in ambiguities if fault.location[0] == ask]
        try:
            parts[ask] = getattr(load_data({ask: data[ask]}, file, Answer, own), ask)
        except InputError as error:
            problems += error.problems
    answer = Answer(**parts)
    if answer.responses is not None:
        answered = {response.id for response in answer.responses}
        unanswered = (item.id for item in phase.items if item.id not in answered)
        problems += (Problem(file, "responses", f"has none for item {name}", "Add one") for name in unanswered)
    return answer, AnswerProblems(problems)
