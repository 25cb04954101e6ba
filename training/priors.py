"""What each feature is expected to weigh. Training shrinks a weight towards this and keeps its sign, so that
a quirk of the made-up steps cannot teach, say, that sharing a word counts against a control."""

PRIORS = {
    # Shared words.
    "exact": 2.5, "both_ways": 1.5, "in_own": 2.0, "anywhere": 1.0, "detail_named": 0.7, "caption": 3.5,
    "same_meaning": 0.7, "verb_alone": 1.0, "twin_row": 2.5, "in_row": 3.0,
    # Near misses.
    "differs": -0.5, "odd_one_out": -3.5, "qualified": -3.5, "opposite": -5.0, "command_missing": -3.5,
    "command_unlabelled": -2.5, "proper_missing": -1.5, "number_missing": -2.5, "mere_text": -3.0,
    # The encoder.
    "similar": 1.0, "similar_said": 1.0, "similar_in_full": 1.0, "unread": 0.5, "unread_in_own": 2.0,
    # Rivals.
    "best_similar": 0.7, "best_anywhere": 0.7, "other_role": -1.5, "unnamed_rivals": -1.0, "sole_role": 1.5,
    "sole_sharer": 0.7,
    # The kind of control.
    "role": 2.0, "icon": 1.5, "stateless": -2.0, "field_typed": 3.0, "field_masked": 2.5,
    "field_unmasked": -5.0, "unnamed": 2.5, "selected": -0.7,
    # Place and order.
    "place_gap": -4.0, "best_place": 2.5, "usual_place": 0.5, "usual_place_unnamed": 4.0, "nth": 3.0,
    "nth_of_list": 5.0, "not_nth": -2.5, "heads_list": -4.5,
    # None of these.
    "none": 3.0, "none_typed": 1.0, "none_wordless": -3.0,
}  # fmt: skip
