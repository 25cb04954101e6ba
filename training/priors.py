"""What each feature is expected to weigh. Training shrinks a weight towards this and keeps its sign, so that
a quirk of the made-up steps cannot teach, say, that sharing a word counts against a control."""

FIXED = {
    # The written steps avoid their label's words and capitalise freely, as people's do not.
    "both_ways": 0.5, "in_own": 1.0, "renamed": -2.0, "literal_missing": -2.0, "opposite": -2.0,
    "object_only": -2.5, "landmark": -3.0, "field_unasked": -1.5, "field_unnamed": 2.5,
    "verb_alone": 2.0,
    # The made-up steps give places and orders exactly, as people do not.
    "best_place": 2.0, "nth_of_list": 3.2, "place_gap": -5.3, "none_wordless": -0.8,
}  # fmt: skip
"""These are not trained."""

PRIORS = FIXED | {
    # The encoder.
    "fit": 0.7, "fit_of_place": 0.7, "fit_of_caption": 0.4,
    # Shared words.
    "unspaced_named": 1.5, "caption": 3.5, "twin_row": 3.0, "in_row": 3.0, "mere_text": -2.0,
    # The kind of control.
    "other_role": -1.0, "sole_role": 1.5, "icon": 1.5, "stateless": -2.0, "field_masked": 6.0,
    "field_unmasked": -5.0, "unnamed": 2.5, "selected": -0.7,
    # Order.
    "nth": 3.0, "not_nth": -2.5, "heads_list": -4.5,
    # None of these.
    "none": -0.5, "none_typed": 0.2,
}  # fmt: skip
