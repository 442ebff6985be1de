"""Random programs, and a reference that lists every kind of person. It shares no code with bayesdsl.

A long run: python -m tests.reference 20000
"""

import random
import sys
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import prod

from bayesdsl import Session

LEVELS = ["low", "mid", "high"]
POSITIVE, NEGATIVE, REFER = "everyone", "no_one", "refer"


def share(draw, parts=10):
    return F(draw.randint(1, parts - 1), parts)


def _printed(rate):
    return f"{rate * 100}% (95% CI {rate * 100 - 7}-{rate * 100 + 5})"


# The ways to declare a test with two rates.
FORMS = [
    "p1={} p2={}".format,
    lambda a, b: f"sensitivity={a * 100}% specificity={(1 - b) * 100}%",
    lambda a, b: f"q1={1 - a} lr_positive={a / b}",
    lambda a, b: f"tp={a * 200} fn={(1 - a) * 200} fp={b * 300} negatives=300",
    lambda a, b: f"p1={_printed(a)}, p2={_printed(b)}",
]


class World:
    """Tests A and B may be dependent, G has levels, and x and y are columns of a table. Only y has gaps."""

    def __init__(self, draw):
        self.draw = draw
        self.rates = {name: [share(draw), share(draw)] for name in "ABC"}
        self.form = draw.choice([*FORMS[:3] * 6, *FORMS[3:]])
        self.weighing = draw.choice(["", "", 'count="n"', 'weight="w"'])
        self.has_other_site = draw.random() < 0.5
        self.quota = share(draw)
        self.prices = {name: F(draw.randint(0, 3), 10) for name in "ABCGY"}
        self.levels = [[draw.randint(1, 9) for _ in LEVELS] for _ in range(2)]
        self.covariances = [F(draw.randint(-1, 1), 100) for _ in range(2)] if draw.random() < 0.4 else None
        self.rows = [
            [(x, y) for x in (0, 1) for y in (0, 1, None) for _ in range(draw.randint(y is not None, 2))]
            for _ in range(2)
        ]
        self.losses = {
            POSITIVE: [draw.randint(0, 1), draw.randint(2, 9)],
            NEGATIVE: [draw.randint(2, 30), 0],
            REFER: [draw.randint(1, 9), draw.randint(1, 5)],
        }
        self.has_costs = draw.random() < 0.6
        self.groups = [self._group() for _ in range(draw.choice([1, 1, 2, 3]))]
        self.has_many_groups = draw.random() < 0.05  # Those that set the same things are worked out at once.
        if self.has_many_groups:
            self.groups += [self._group(list(self.groups[0]["settings"])) for _ in range(13)]
        self.uptakes = []
        self.at = {"C.p2": share(draw)} if draw.random() < 0.3 else {}

    def _group(self, chosen=None):
        names = ["A.p1", "A.p2", "B.p2", "C.p1", "C.p2", *(["costs.fn", "B.cost"] if self.has_costs else [])]
        chosen = chosen or self.draw.sample(names, self.draw.randint(0, 2) * (chosen is None))
        settings = {name: F(self.draw.randint(2, 40)) if name == "costs.fn" else share(self.draw) for name in chosen}
        return {"P": share(self.draw, 20), "size": self.draw.randint(1, 5), "settings": settings}

    def script(self):
        def cost(name):
            return f" cost={self.prices[name]}" if self.has_costs else ""

        lines = [f"test {name}: {self.form(*rates)}{cost(name)}" for name, rates in self.rates.items()]
        lines.append(f"scale G: levels={LEVELS} positives={self.levels[0]} negatives={self.levels[1]}{cost('G')}")
        lines += [f'data D: frame=rows outcome="ill" {self.weighing}', f"scale Y: score=D.y/10 + .2{cost('Y')}"]
        lines += [f"let quota = top(G, {self.quota})"] if "lot" in self.used else []
        lines += ["let again = retest(C)", "action refer"]
        if self.covariances:
            lines.append("dependence A, B: cov1={} cov2={}".format(*self.covariances))
        if self.has_costs:
            (tp, fp), (fn, _), (first, second) = self.losses.values()
            lines += [f"costs tp={tp} fp={fp} fn={fn}", f"action refer: positives={first} negatives={second}"]
        for place, group in enumerate(self.groups):
            settings = " ".join(f"{name}={value}" for name, value in group["settings"].items())
            lines.append(f"population g{place}: P={group['P']} N={group['size']} {settings}")
        if len(self.groups) > 1:
            lines.append(f"population all: mix=[{', '.join(f'g{place}' for place in range(len(self.groups)))}]")
        return "\n".join(lines)

    def frame(self):
        people = [(1 - among, x, y, "a") for among in (0, 1) for x, y in self.rows[among]]
        people += [(ill, 1, 1 - ill, "b") for ill in (0, 1) if self.has_other_site]
        rows = Counter(people).items() if self.weighing else [(each, 1) for each in people]
        cells = [(*person, count, count / 4) for person, count in rows]
        return dict(zip(("ill", "x", "y", "site", "n", "w"), map(list, zip(*cells, strict=True)), strict=True))

    def quota_edge(self):
        """The level at which the quota fills, and the share of that level who get in."""
        P, left = self.groups[0]["P"], self.quota
        for level in (2, 1, 0):
            size = sum(part * F(own[level], sum(own)) for part, own in zip((P, 1 - P), self.levels, strict=True))
            if left <= size:
                return level, left / size
            left -= size
        raise AssertionError("a quota is less than everyone")

    def plan(self, depth, leaves, may_refer):
        """A leaf is its text; any other plan is its operator and parts."""
        draw, kind = (
            self.draw,
            self.draw.choice(["leaf", "then", "then", "else", "both", "and", "or", "not", "vote", "uptake"]),
        )
        if kind == "leaf" or not depth or len(leaves) < 4:
            return leaves.pop() if leaves else None
        if kind == "uptake" and may_refer:
            self.uptakes.append(share(draw))
            return ("then", ("uptake", len(self.uptakes) - 1), self.plan(depth - 1, leaves, True))
        count = {"not": 1, "both": 3, "vote": 3}.get(kind, 2)
        goes_on = may_refer and kind in ("then", "else", "both", "uptake")
        parts = [self.plan(depth - 1, leaves, goes_on) for _ in range(count)]
        parts[-1] = REFER if goes_on and draw.random() < 0.3 else parts[-1]
        return parts[0] if None in parts else ("then" if kind == "uptake" else kind, *parts)

    def text(self, plan):
        if isinstance(plan, str):
            return f"({plan})"
        if plan[0] == "uptake":
            return f"uptake({self.uptakes[plan[1]]})"
        forms = {"both": "({} then {} else {})", "not": "(not {})", "vote": "at_least(2, {}, {}, {})"}
        return forms.get(plan[0], f"({{}} {plan[0]} {{}})").format(*map(self.text, plan[1:]))

    def people(self, group, among):
        """Each way that one person's results can come out, with its chance."""
        settings = group["settings"] | self.at
        a, b, c = (settings.get(f"{name}.p{among + 1}", self.rates[name][among]) for name in "ABC")
        both = a * b + (self.covariances[among] if self.covariances else 0)
        rows, (edge, lucky) = self.rows[among], self.quota_edge()

        def of_row(x, y):
            seen = [row[1] for row in rows if row[0] == x and row[1] is not None]
            return F(sum(row[0] == x for row in rows), len(rows)) * F(seen.count(y), len(seen))

        sources = {
            "AB": {(1, 1): both, (1, 0): a - both, (0, 1): b - both, (0, 0): 1 - a - b + both},
            "C": {1: c, 0: 1 - c},
            "again": {1: c, 0: 1 - c},
            "G": {place: F(count, sum(self.levels[among])) for place, count in enumerate(self.levels[among])},
            "lot": {edge - 0.5: lucky, edge + 0.5: 1 - lucky},  # The level that a person must be above.
            "row": {(x, y): of_row(x, y) for x in (0, 1) for y in (0, 1)},
        } | {place: {1: each, 0: 1 - each} for place, each in enumerate(self.uptakes)}
        sources = {name: ways for name, ways in sources.items() if name in self.used or isinstance(name, int)}
        for ways in product(*(each.items() for each in sources.values())):
            yield dict(zip(sources, (way for way, _ in ways), strict=True)), prod(chance for _, chance in ways)


# Each leaf's source, the tests that it gives, and its result.
LEAVES = {
    "A": ("AB", lambda person: ["A"], lambda person: person["AB"][0]),
    "B": ("AB", lambda person: ["B"], lambda person: person["AB"][1]),
    "C": ("C", lambda person: ["C"], lambda person: person["C"]),
    "again": ("again", lambda person: ["again"], lambda person: person["again"]),
    'G >= "mid"': ("G", lambda person: ["G"], lambda person: person["G"] >= 1),
    'G == "high"': ("G", lambda person: ["G"], lambda person: person["G"] == 2),
    "-G > -2": ("G", lambda person: ["G"], lambda person: person["G"] == 0),
    "quota": ("lot", lambda person: ["G"], lambda person: person["G"] > person["lot"]),
    "D.x == 1 then Y >= .3": (
        "row",
        lambda person: ["x", "Y"][: 1 + person["row"][0]],
        lambda person: all(person["row"]),
    ),
}


def follow(plan, person, given):
    """The action that a person ends in. The tests that they get are added to `given`."""
    if plan == REFER:
        return REFER
    if isinstance(plan, str):
        given.update(LEAVES[plan][1](person))
        return POSITIVE if LEAVES[plan][2](person) else NEGATIVE
    kind, *parts = plan
    if kind == "uptake":
        return POSITIVE if person[parts[0]] else NEGATIVE
    if kind in ("then", "else", "both"):
        first = follow(parts[0], person, given)
        onward = {
            "then": {POSITIVE: parts[1]},
            "else": {NEGATIVE: parts[1]},
            "both": {POSITIVE: parts[1], NEGATIVE: parts[-1]},
        }
        return follow(onward[kind][first], person, given) if first in onward[kind] else first
    positives = [follow(part, person, given) for part in parts].count(POSITIVE)
    return (
        POSITIVE
        if {"and": positives == 2, "or": positives > 0, "not": not positives, "vote": positives > 1}[kind]
        else NEGATIVE
    )


def leaves_of(plan):
    return (
        [plan]
        if isinstance(plan, str)
        else []
        if plan[0] == "uptake"
        else [x for part in plan[1:] for x in leaves_of(part)]
    )


def expected(world, plan):
    cells = dict.fromkeys(product((POSITIVE, NEGATIVE, REFER), (0, 1)), F(0))
    cost, given_a, tests, without = F(0), F(0), F(0), {POSITIVE: F(0), NEGATIVE: F(0)}
    for group, among in product(world.groups, (0, 1)):
        size = F(group["size"], sum(each["size"] for each in world.groups)) * (1 - group["P"] if among else group["P"])
        losses = {action: each[among] for action, each in world.losses.items()}
        losses[NEGATIVE] = losses[NEGATIVE] if among else group["settings"].get("costs.fn", losses[NEGATIVE])
        prices = world.prices | {"again": world.prices["C"], "B": group["settings"].get("B.cost", world.prices["B"])}
        without = {action: each + size * losses[action] for action, each in without.items()}
        for person, chance in world.people(group, among):
            action = follow(plan, person, given := set())
            cells[action, among] += size * chance
            cost += size * chance * (losses[action] + sum(prices.get(name, 0) for name in given))
            given_a, tests = given_a + size * chance * ("A" in given), tests + size * chance * len(given)
    positives = sum(each for (_, among), each in cells.items() if not among)
    found, alarms, missed, cleared = (cells[action, among] for action in (POSITIVE, NEGATIVE) for among in (0, 1))
    values = {
        "p1(X)": found / positives,
        "q1(X)": missed / positives,
        "p2(X)": alarms / (1 - positives),
        "ppv(X)": found / (found + alarms) if found + alarms else None,
        "npv(X)": cleared / (cleared + missed) if cleared + missed else None,
        "gain(X)": found + cleared - max(positives, 1 - positives),
        "share(X, refer)": cells[REFER, 0] + cells[REFER, 1],
        "given(X, A)": given_a,
        "tests_given(X)": tests,
    }
    return values | ({"expected_cost(X)": cost, "saving(X)": min(without.values()) - cost} if world.has_costs else {})


def check(seed):
    draw = random.Random(seed)
    world, leaves = World(draw), draw.sample(list(LEAVES), len(LEAVES))
    leaves = [each for each in leaves if each != "quota" or len(world.groups) == 1]
    leaves = [each for each in leaves if each in ("A", "B", "C", "again") or not world.has_many_groups]
    plan = world.plan(3, leaves, True)
    used = [each for each in leaves_of(plan) if each != REFER]
    world.used = {LEAVES[each][0] for each in used} | ({"G"} if "quota" in used else set())
    world.at = world.at if world.used & {"C", "again"} else {}
    ending = "".join(f" at {name}={value}" for name, value in world.at.items())
    ending += ' among D.site == "a"' if world.has_other_site and "row" in world.used else ""
    script, wanted, session = f"{world.script()}\nlet X = {world.text(plan)}\n", expected(world, plan), Session()
    found = session.ask(f"{script}[{', '.join(wanted)}]{ending}", rows=world.frame()).value
    assert dict(zip(wanted, found, strict=True)) == wanted, f"seed {seed}\n{script}"
    lead = wanted["saving(X)" if world.has_costs else "gain(X)"]
    words = (
        ["not worthwhile", "not worthwhile", "worthwhile"]
        if world.has_costs
        else [f"{x} than no test" for x in ("worse", "no better", "better")]
    )
    said = session.ask(f"{draw.choice(['evaluate', 'hurdle'])} X{ending}").to_json()["text"][0]
    assert f" is {words[1 + (lead > 0) - (lead < 0)]}." in said, f"seed {seed}\n{script}{said}"


if __name__ == "__main__":
    for each in range(*map(int, sys.argv[1:])):
        check(each)
    print("All agree.")
