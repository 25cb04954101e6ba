"""What each feature is expected to weigh. Training shrinks a weight towards this and keeps its sign, so that
a quirk of the made-up steps cannot teach, say, that sharing a word counts against a control."""

PRIORS = {
    # Shared words.
    "exact": 2.5, "quote": 2.5, "in_name": 0.7, "named": 0.7, "both_ways": 1.0, "name_said": 1.0,
    "detail_named": 0.7, "caption": 3.5, "in_own": 1.5, "all_in_own": 0.7, "in_id": 0.5, "id_named": 0.5,
    "anywhere": 0.7, "all_anywhere": 0.5, "same_meaning": 0.7, "head": 1.0, "run": 0.7, "verb": 1.5,
    "wordy": -0.1, "detail_exact": 1.5, "verb_alone": 0.7,
    # Near misses.
    "respelled": -4.0, "inflected": -2.5, "differs": -0.5, "odd_one_out": -3.5, "qualified": -3.5,
    "opposite": -5.0, "command_missing": -3.5, "proper_missing": -1.5, "quote_missing": -2.0,
    "number_missing": -3.0, "field_unrelated": -3.5, "mere_text": -3.0, "field_asked": -3.0,
    "field_otherwise": -2.5, "switch_asked": -3.0,
    "command_unlabelled": -2.5, "command_unasked": -1.5, "other_row": -4.0,
    # The encoder, and the words where it cannot read.
    "similar": 1.5, "similar_said": 1.5, "similar_in_full": 1.5, "unread": 0.5, "unread_in_own": 2.0,
    "unread_named": 1.5,
    # Rivals.
    "best_similar": 0.7, "best_anywhere": 0.7, "outnamed": -3.0, "other_role": -1.0, "unnamed_rivals": -1.0,
    "singled_out": 4.0, "sole_role": 1.0, "sole_sharer": 0.3, "sole_holder": 0.5,
    # The kind of control.
    "role": 1.5, "wide": 1.0, "icon": 0.7, "stateful": 1.5, "stateless": -1.0, "passive": -1.5,
    "unnamed": 0.5, "selected": -0.5, "field_tapped": -0.3, "field_typed": 2.0, "field_alone": 1.0,
    "field_alone_in_all": 2.5, "field_alone_unnamed": 2.0, "field_focused": 1.0, "field_searches": -3.0,
    "field_masked": 3.0, "field_unmasked": -5.0, "unnamed_unlikely": -1.0, "vast": -1.0,
    # Where it lies.
    "place_gap": -3.0, "in_place": 1.5, "in_place_unrelated": -2.0, "in_corner": 2.0, "best_place": 2.0,
    "usual_place": 0.5, "usual_place_unnamed": 3.5, "nth": 3.0, "nth_of_list": 4.5, "not_nth": -4.0,
    "heads_list": -5.0, "nearest": 3.5, "near_words": 1.0, "is_anchor": -0.5, "anchor_has_role": 3.0,
    "off_side": -2.5, "anchor_missing": -2.0, "twin_row": 3.0,
    # "None of these".
    "none": 4.0, "none_literal": 1.0, "none_quoted": 0.3, "none_crowd": 0.2, "none_long": 0.1,
    "none_wordless": -2.5, "none_located": -0.5,
}  # fmt: skip
