"""Two alphas, Fleiss' kappa and every pair's Cohen's kappa, vectorised with NumPy.

Usage: agreement.py FILE.csv, with the columns item, assessor and label (from 0).
"""
import sys

import numpy
import pandas
from scipy import sparse

frame = pandas.read_csv(sys.argv[1], usecols=["item", "assessor", "label"])
unit, units = pandas.factorize(frame["item"])
rater, raters = pandas.factorize(frame["assessor"])
grade = frame["label"].to_numpy()
q, r = int(grade.max()) + 1, len(raters)

votes = numpy.bincount(unit * q + grade, minlength=len(units) * q).reshape(-1, q).astype(float)
votes = votes[votes.sum(axis=1) >= 2]
m, used = votes.sum(axis=1), votes.sum(axis=0)
together = numpy.einsum("uk,ul->kl", votes / (m - 1)[:, None], votes, optimize=True)


def alpha(delta):
    return 1 - (used.sum() - 1) * numpy.vdot(together, delta) / (used @ delta @ used)


rank = used.cumsum() - used / 2
print("alpha_nominal", alpha(1 - numpy.identity(q)))
print("alpha_ordinal", alpha((rank[:, None] - rank) ** 2))

agreeing = numpy.mean(((votes**2).sum(axis=1) - m) / (m * m - m))
share = numpy.mean(votes / m[:, None], axis=0)
print("fleiss", 1 - (1 - agreeing) / (1 - share @ share))

marks = sparse.coo_array((numpy.ones(len(unit)), (unit, rater * q + grade)), shape=(len(units), r * q)).tocsr()
a, b = numpy.triu_indices(r, k=1)
crossed = (marks.T @ marks).toarray().reshape(r, q, r, q)[a, :, b, :]
n = crossed.sum(axis=(1, 2))
luck = numpy.einsum("pk,pk->p", crossed.sum(axis=2), crossed.sum(axis=1)) / n**2
print("mean_kappa", numpy.mean(1 - (1 - numpy.trace(crossed, axis1=1, axis2=2) / n) / (1 - luck)))
