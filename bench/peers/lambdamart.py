"""LightGBM as the peer of xrel train and xrel predict. bench/learn.go runs it.

memory FILE CUTOFF MODEL   print the seconds to train on FILE, and to score its rows
train FILE CUTOFF MODEL    from the file to a model
predict FILE MODEL SCORES  from the file to scores
folds OUT TREES PATIENCE CUTOFF FILE...   LETOR's rotation; the models go in OUT
"""
import sys
import time

import lightgbm
import numpy


def settings(cutoff):
    return dict(objective="lambdarank", lambdarank_truncation_level=int(cutoff), num_leaves=31, learning_rate=0.1,
                min_data_in_leaf=20, max_bin=255, metric="ndcg", eval_at=[10], verbose=-1)


def memory(path, cutoff, model):
    table = numpy.fromfile(path + ".f64")
    sizes = numpy.loadtxt(path + ".query", dtype=int)
    table = table.reshape(sizes.sum(), -1)
    labels, values = table[:, 0].copy(), table[:, 1:].copy()
    start = time.perf_counter()
    booster = lightgbm.train(settings(cutoff), lightgbm.Dataset(values, labels, group=sizes), 100)
    trained = time.perf_counter()
    booster.predict(values)
    print(trained - start, time.perf_counter() - trained)
    booster.save_model(model)


def train(path, cutoff, model):
    lightgbm.train(settings(cutoff), lightgbm.Dataset(path), 100).save_model(model)


def predict(path, model, scores):
    lightgbm.Booster(model_file=model).predict(path).tofile(scores, sep="\n")


def folds(out, trees, patience, cutoff, *paths):
    from sklearn.datasets import load_svmlight_file
    parts = [load_svmlight_file(path, query_id=True) for path in paths]

    def dataset(some):
        topics = numpy.concatenate([p[2] for p in some])
        sizes = numpy.diff(numpy.flatnonzero(numpy.diff(topics, prepend=-1, append=-1)))
        return lightgbm.Dataset(numpy.vstack([p[0].toarray() for p in some]), numpy.concatenate([p[1] for p in some]), group=sizes)

    for k in range(len(parts)):
        rest, early = parts[k + 1:] + parts[:k], {}
        if int(patience):
            early = dict(valid_sets=[dataset([rest.pop()])], callbacks=[lightgbm.early_stopping(int(patience), verbose=False)])
        booster = lightgbm.train(settings(cutoff), dataset(rest), int(trees), **early)
        booster.save_model(f"{out}/fold{k + 1}.txt")
        booster.predict(parts[k][0].toarray()).tofile(f"{out}/fold{k + 1}.scores", sep="\n")


{"memory": memory, "train": train, "predict": predict, "folds": folds}[sys.argv[1]](*sys.argv[2:])
