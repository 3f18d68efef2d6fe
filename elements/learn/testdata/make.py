"""Makes the files beside it from random numbers, with LightGBM 4.7 and scikit-learn."""
import lightgbm
import numpy
from sklearn.svm import LinearSVC

random = numpy.random.default_rng(1)
topics, size = 12, 10
values = random.normal(size=(topics * size, 4)).round(2)
values[:, 3] = random.integers(0, 40, len(values)) // 8 * 9
labels = numpy.clip(values[:, 0] + values[:, 1] ** 2 / 2 + values[:, 3] % 2 + random.normal(size=len(values)) / 2, 0, 3).astype(int)
values[(labels > 1) & (random.random(len(values)) < 0.5), 1] = numpy.nan
values[(labels < 1) & (random.random(len(values)) < 0.5), 2] = 0
values[(labels < 1) & (random.random(len(values)) < 0.3), 0] = numpy.nan


def save(path, values):
    with open(path, "w") as out:
        for label, row in zip(labels, values):
            print(label, *(f"{i + 1}:{v:g}" for i, v in enumerate(row)), file=out)
    numpy.savetxt(path + ".query", [size] * topics, "%d")


save("train.letor", values)
test = values[random.permutation(len(values))]
test[::7, 2], test[::11, 3], test[1::13, 3], test[2::17, 3], test[::9, 0] = numpy.nan, numpy.nan, -1, 99, 0
save("test.letor", test)


def model(name, data=None, scored=test, **settings):
    common = dict(objective="lambdarank", num_leaves=6, min_data_in_leaf=4, min_data_in_bin=1, min_data_per_group=2, verbose=-1)
    booster = lightgbm.train(common | settings, data or dataset(), 4)
    with open(name + ".txt", "w") as out:
        out.write(booster.model_to_string().partition("feature_importances")[0].rstrip() + "\n")
    booster.predict(scored).tofile(name + ".scores", sep="\n")


def dataset(labels=labels, **options):
    return lightgbm.Dataset(values, labels, group=[size] * topics, **options)


model("array")
model("file", lightgbm.Dataset("train.letor"), numpy.insert(test, 0, 0, axis=1))
model("categories", dataset(feature_name=["a", "b", "c c", "tag"], categorical_feature=[3]), cat_smooth=1, cat_l2=0)
model("zeros", zero_as_missing=True)
model("binary", dataset(labels > 0), objective="binary", sigmoid=2)
model("forest", objective="poisson", boosting="rf", bagging_fraction=0.7, bagging_freq=1)
model("stump", objective="regression", reg_sqrt=True, min_gain_to_split=1e9)

# An SVM on all pairs, listed. Each comes in both orders, which halves its cost.
rows = numpy.nan_to_num(values).reshape(topics, size, -1)
spreads = numpy.sqrt(((rows - rows.mean(1, keepdims=True)) ** 2).mean((0, 1)))
pairs = numpy.array([(t[i] - t[j]) / spreads for t, y in zip(rows, labels.reshape(topics, size))
                     for i in range(size) for j in range(size) if y[i] > y[j]])
svm = LinearSVC(C=0.5 / topics, fit_intercept=False, dual=False, tol=1e-12)
svm.fit(numpy.vstack([pairs, -pairs]), [1] * len(pairs) + [-1] * len(pairs))
(svm.coef_[0] / spreads).tofile("svm.weights", sep="\n")
