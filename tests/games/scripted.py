"""Attacks and fights whose dice and choices are given, so that no test hunts for a seed."""

from quintain.api.attacks import roll
from quintain.api.play import play
from quintain.tabletop.questions import ChoiceQuestion


def measures(game, attacker, target, dice, **options):
    """Too many or too few dice are refused, so this also tests which dice are rolled."""
    return roll(game, attacker, target, dice=dice, **options).measures


class Fight:
    """Ann against Bo, unless a side is a list. Side A leads, and a choice with one open option is not asked."""

    def __init__(self, game, save, a, b, first="a", **terms):
        sides = (f"{name}: {side}" if isinstance(side, str) else side for name, side in (("Ann", a), ("Bo", b)))
        self.encounter = play(game, *sides, dice="ask", auto="none", save=save, first=first, **terms)

    def then(self, *answers):
        """Each answer is an option, or a list of faces."""
        for answer in answers:
            self.encounter.answer(answer)
        return self

    def __getitem__(self, name):
        return next(status for status in self.encounter.fighters if status.name == name)

    def pool(self, name, pool):
        return self[name].pools[pool].now

    @property
    def asks(self):
        """Who is asked, and for which choice or dice."""
        question = self.encounter.question
        return question.who, question.choice if isinstance(question, ChoiceQuestion) else question.dice

    @property
    def options(self):
        return set(self.encounter.question.options)

    @property
    def usual(self):
        return self.encounter.question.usual

    @property
    def gap(self):
        return abs(self["Ann"].place - self["Bo"].place)
