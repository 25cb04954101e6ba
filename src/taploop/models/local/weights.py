"""The ranker's weights."""

WEIGHTS = {
    "exact": 2.0, "verbatim": 1.0, "in_name": 0.5, "named": 0.5, "both_ways": 1.5, "in_name_loose": 0.5,
    "named_loose": 1.0, "in_own": 0.5, "all_in_own": 0.5, "in_id": 0.7, "id_said": 0.7, "any_loose": 2.0,
    "all_loose": 1.0, "run": 1.0, "verb": 1.0, "differs": -1.0, "quote": 1.5, "quote_missing": -2.0,
    "number_missing": -2.0, "wordy": 0.0, "similar": 2.0, "similar_said": 2.0, "similar_detail": 2.0,
    "very_similar": 0.0, "best_similar": 0.7, "best_any_loose": 0.5, "role": 1.0, "stateful": 1.0,
    "field_typed": 2.0, "field_alone": 2.0, "field_focused": 1.5, "field_empty": 0.5, "field_tapped": -0.5,
    "passive": -0.7, "selected": -0.3, "place_gap": -3.0, "in_place": 1.5, "in_corner": 3.0, "nth": 3.0,
    "nth_of_list": 5.5, "not_nth": -1.5, "near": 3.0, "near_words": 1.5,
    "none": 4.5, "none_literal": 1.0, "none_quoted": 0.5, "none_crowd": 0.0, "none_long": 0.0,
}  # fmt: skip
