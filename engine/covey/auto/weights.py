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
    "model_fit": 3.11,
    "agreement": 4.51,
    "elbow": 3.83,
    "model_step": 0.97,
    "silhouette": 9.5,
    "missed": 1.37,
    "gap_share": 1.15,
    "lopsidedness": -10.94,
    "class_share": 4.35,
    "first_lens": 4.28,
    "held_out": 2.96,
    "class_net": 0.49,
    "unevenness": -4.06,
    "class_missed": 3.31,
    "class_weakest": 3.12,
}
"""The same, among more columns."""
