"""Extensions of formulas: bitsets over listed elements, BDDs over unlisted ones."""
