from gemviz.learners import BallList, Training


def fit_ball_list(X, y, kernel, *, seed=0, progress=lambda _: None, **settings):
    training = Training(X, y, int(y.max()) + 1, seed=seed)
    return BallList(kernel=kernel, **settings).fit(training, progress).run
