"""What each signal is worth. A signal is scaled so that the best source file gets 1."""

SIGNAL_WEIGHTS = {
    "text": 1.0,
    "title": 1.0,
    "best_definition": 1.0,
    "path": 0.7,
    "defines": 0.5,
}
TEST_FACTOR = 0.3
ASIDE_FACTOR = 0.5
