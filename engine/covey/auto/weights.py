"""The fitted weights of Find groups, by the name of what they weigh. See tools/fit_auto.py."""

GAP_SIGNS = {
    "start": -1.51,
    "narrowness": 0.67,
    "valley": 1.49,
    "valley_rows": -0.21,
    "thinning": 1.02,
    "contrast": 2.33,
    "size": 0.63,
    "balance": -0.28,
    "narrow_contrast": -0.05,
}
"""What each sign adds to the log-odds that a boundary between shapes is real."""

CLASS_SIGNS = {
    "start": 0.77,
    "narrowness": 0.68,
    "valley": -0.63,
    "valley_rows": 0.33,
    "thinning": -0.12,
    "size": 0.09,
    "balance": -1.8,
    "separation": 1.63,
    "freedom": -0.34,
    "share": 1.11,
}
"""The same, among more columns than can be drawn, where real groups often overlap."""

SHAPE_MERITS = {
    "clear": 2.43,
    "doubtful": -3.23,
    "weakest": 9.13,
    "close_agreement": 8.67,
    "explained": -10.64,
    "model_step": 1.67,
    "unevenness": -10.03,
    "elbow": 2.77,
    "modularity": 14.02,
    "held_out": 2.2,
    "missed": 2.48,
}
"""What each kind of evidence adds to the log-chance that a grouping of shapes is the true one."""

TABLE_MERITS = {
    "model_fit": 2.95,
    "agreement": 5.0,
    "elbow": 4.46,
    "model_step": 0.85,
    "silhouette": 8.98,
    "missed": 0.93,
    "gap_share": 1.42,
    "lopsidedness": -10.21,
    "elbow_at_two": -1.83,
    "held_out_loss": -0.97,
    "class_share": 4.67,
    "first_lens": 4.46,
    "held_out": 1.37,
    "class_net": 0.5,
    "unevenness": -4.21,
    "class_missed": 2.62,
    "class_weakest": 3.74,
}
"""The same, among more columns."""
