"""The wording of verdicts, shared by the terminal and the report."""

from quintain.lab.study.records import Figure, Verdict

MOST_READINGS = 8


def verdict_word(verdict: Verdict) -> str:
    return "untested" if verdict.holds is None else "holds" if verdict.holds else "fails"


def figure_text(figure: Figure) -> str:
    """A figure on one line, such as "Gain: Light 25%; Heavy 16.7%"."""
    readings = [f"{reading.of} {reading.text}".strip() for reading in figure.readings[:MOST_READINGS]]
    if len(figure.readings) > MOST_READINGS:
        readings.append(f"and {len(figure.readings) - MOST_READINGS} more")
    return f"{figure.name}: {'; '.join(readings) or 'none'}"
