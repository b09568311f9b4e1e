"""Prove a statement, refute another, find the theorems that hold, and solve for an unknown model."""

import symbolic_models as sm

numbers = sm.load("""
universe n in 2..100

model multiple_of(k) for k in 2..6:
    "is a multiple of {k}"
    n % k == 0
model prime:
    "is prime"
    all(n % d != 0 for d in 2..sqrt(n))
model square:
    "is a square"
    any(r * r == n for r in 1..n)
""")

# A verdict is about this universe: the numbers from 2 to 100.
print(sm.prove("square === count(n % d == 0 for d in 1..n) % 2 == 1", numbers), end="\n\n")

odd_primes = sm.prove("prime implies not multiple_of(2)", numbers)
print(f"That every prime is odd is {odd_primes.verdict} by {odd_primes.counterexample}.", end="\n\n")

for theorem in sm.theorems(numbers, min_support=4).theorems:
    print(f"{theorem.support:3} numbers: {theorem.text}")
print()

print(sm.solve("?x === multiple_of(2) and multiple_of(3)", numbers))
