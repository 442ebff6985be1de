"""How large a job may be. Each limit is far above real use, and the reference page lists them all."""

from typing import NamedTuple

from bayesdsl.errors import BayesError


class Limit(NamedTuple):
    most: int
    of_what: str
    hint: str = ""

    def error(self) -> BayesError:
        return BayesError(f"too large: the limit is {self.most:,} {self.of_what}", self.hint)

    def check(self, size: float) -> None:
        if size > self.most:
            raise self.error()


SCRIPT_BYTES = Limit(20_000_000, "bytes in a script")
UNPACKED_BYTES = Limit(2_000_000_000, "bytes in a compressed file, once unpacked", "unpack it first")
WORKBOOK_BYTES = Limit(500_000_000, "bytes in a workbook, once unpacked", "save the sheet as CSV")
NESTING = Limit(200, "levels of nesting in an expression")
DIGITS = Limit(4_000, "digits in an exact number")
DEFINITION_DEPTH = Limit(1_000, "definitions that rest one on another")
DEFINITION_USES = Limit(20_000, "uses of your own definitions and functions to work out one value")
INCLUDE_DEPTH = Limit(50, "includes, one inside another")
INCLUDES = Limit(1_000, "files included by a statement")
LIST_ITEMS = Limit(1_000_000, "items in a list, counting lists inside it")
SWEEP_ROWS = Limit(1_000_000, "rows in a sweep")
UNKNOWNS = Limit(50, "unknowns and ranges in a formula")
ESTIMATES = Limit(100, "estimates behind an interval")
COMPARISONS = Limit(
    5_000, "rules that the counts chose among, for an interval", "use fewer bands, or choose on other rows with among"
)
FORMULA_DEPTH = Limit(1_000, "levels of nesting in a formula")
PRINTED_FORMULA = Limit(20_000, "operations in a printed formula")
COMBINED_TESTS = Limit(200, "tests in a combination")
PLAN_PARTS = Limit(10_000, "parts in a combination, written out")
PLAN_STATES = Limit(20_000, "partial results to keep apart in a combination")
DEPENDENT_TESTS = Limit(40, "tests under any_dependence")
STAGES = Limit(100, "stages in a hurdle report or a tree")
SUBGROUPS = Limit(10_000, "subgroups in a mixture")
STUDIES = Limit(2_000, "studies in a review")
GROUPS = Limit(20_000, "groups in by", "group by fewer columns, or by a comparison such as D.age >= 65")
COMPARED = Limit(30, "tests or scales in compare")
SYMBOLIC_ROWS = Limit(500, "scores in cuts or bands, with ranges or unknowns", "band the scale first")
PLANNED_TESTS = Limit(10, "tests in best")
PLANNED_STATES = Limit(3**10, "sets of results that could be known, in best", "group a scale's scores with band")
MAPPED_PLANS = Limit(27, "plans in a map", "narrow the ranges, or name fewer tests")
QUOTA_BANDS = Limit(500, "bands in select, or in a quota whose formula is needed", "band the scale, or use sweep")
RESAMPLES = Limit(100_000, "resamples in validate")
RESAMPLED_PEOPLE = Limit(50_000_000, "people in validate")
DOUBTED_RANGES = Limit(6, "ranges beside counts, for a report to say whether the counts settle it")
JOINT_RATES = Limit(30, "rates from the same rows in one interval")
JOINT_PATTERNS = Limit(2_000, "patterns of results on the same rows in one interval")
PEOPLE = Limit(10**15, "people in a scale or data file")
SYNTAX_ERRORS = Limit(20, "syntax errors reported at once")

# The solver's effort. Past one of these a question is undecided, or a formula is left as it stands.
CUTS_WITH_UNKNOWNS = 40
STATES_WITH_UNKNOWNS = 27
DEGREE = 400
CELLS = 20_000
SCORES_IN_A_FORMULA = 20  # With more, a quota with an unknown follows its edge, and no formula is printed.
PIECES_UNSCREENED, PIECES_WALKED = 20, 500
SAMPLE_BATCHES, SAMPLES_MOVED = 12, 8
NEW_FUNCTIONS = 16
REGIONS = 600
EFFORT_PER_REGION, EFFORT_IN_ALL = 4_000, 60_000
EFFORT_ON_THE_SIDE = 5_000  # For a proof that only makes an answer shorter.
TERM_PAIRS = 400_000
ROOT_BOXES, BOUND_BOXES = 60_000, 100_000
LEVELS_IN_A_COLUMN = 12  # With more distinct scores, a column is a measurement and not a few named levels.
COLUMNS_SEARCHED = 30  # For one that explains another's gaps.
CHANGES_IN_UPTAKE = 7  # Along one score, in the share who were given a later test.
KINKS_PROBED = 20  # For a peak that an interval would step over.
MULTILINEAR_TERMS = 256
FUNCTIONS_CHECKED = 100
TIDIED_PARTS = 2_000
REGROUPED_TERMS, REGROUPINGS = 60, 400
DERIVED_OPERATIONS, DERIVED_STEPS, DERIVED_CASES = 600, 20, 12


# How much is shown before the rest is summed up.
TESTS_NAMED = 6
STAGES_IN_WORDS, PLAN_IN_A_LINE = 4, 50
PLANS_WRITTEN, LABEL_WRITTEN = 4_000, 400  # In characters.
TIES_NAMED = NOTES_BY_ROW = 5
PLACES_NAMED = 12
COLUMNS_NAMED = 12
ITEMS_IN_A_LINE = 8
ROWS_ON_A_TERMINAL, ROWS_SAMPLED, ROWS_IN_A_NOTEBOOK = 120, 30, 200
COMPLETIONS = 200

# Subgroups that are worked out at once. Fewer are spoken of one by one, and more would share too long a denominator.
FEWEST_TOGETHER, MOST_TOGETHER = PLACES_NAMED + 1, 128
DIFFERENCES_TOGETHER, RESULTS_TOGETHER = 30, 100  # So that their formulas stay within the limits above.

# Looking for what a mistake was meant to be.
CORRECTED_CHARACTERS = 300  # A longer statement is no newcomer's guess.
TRIAL_SECONDS = 2.0
