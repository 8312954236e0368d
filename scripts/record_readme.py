"""Make the README's screenshot and animation from the real app: python -m scripts.record_readme"""

import io

from PIL import Image

from benchmarks.browser import chromium
from tests.browser.driver import ROOT, App, Server, new_tab

FOLDER = ROOT / "docs" / "images"
ANIMATION_WIDTH = 1024


class Film:
    def __init__(self, app: App) -> None:
        self.app = app
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def hold(self, milliseconds: int) -> None:
        self.app.page.mouse.move(0, 0)
        frame = Image.open(io.BytesIO(self.app.settle().page.screenshot())).convert("RGB")
        frame.thumbnail((ANIMATION_WIDTH, ANIMATION_WIDTH), Image.Resampling.LANCZOS)
        self.frames.append(frame.quantize(128, Image.Quantize.FASTOCTREE))
        self.milliseconds.append(milliseconds)


def record(film: Film) -> None:
    """The construction, then a small d, then the paper's second kernel, the SVM, and digits."""
    app = film.app
    film.hold(1200)
    steps = app.page.get_by_role("slider", name="Step of the replay")
    for step in (0, 1, 2, 3, 6, 11, 14, 19, 26, 33):
        steps.fill(str(step))
        film.hold(900 if step < 3 else 450)
    steps.press("End")
    film.hold(1200)
    for d in (28, 19, 12):
        app.type("Exact value of Step limit d", d)
        film.hold(1500 if d == 12 else 500)
    app.type("Exact value of Step limit d", 50).choose("Kernel", "Lifted")
    film.hold(2000)
    app.open("?algorithm=svm&kernel=rbf&gamma=0.1")
    film.hold(2000)
    app.open("?dataset=digits").with_every_step()
    for step in (0, 1, 3, 7, 14):
        steps.fill(str(step))
        film.hold(600)
    steps.press("End")
    film.hold(1800)
    app.open("?dataset=digits&digits=0,1,2,3,4,5,6,7,8,9&d=200")
    film.hold(3000)


def main() -> None:
    with chromium() as browser, Server() as server:
        film = Film(App(new_tab(browser), server.url).open("").with_every_step())
        film.app.page.screenshot(path=FOLDER / "explore.png")
        record(film)
    first, *rest = film.frames
    first.save(
        FOLDER / "explore.gif",
        save_all=True,
        append_images=rest,
        duration=film.milliseconds,
        loop=0,
    )


if __name__ == "__main__":
    main()
