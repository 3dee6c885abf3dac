"""The advanced training settings."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from rbf_desktop.engine.fitting import CLOSED_FORM, GRADIENT
from rbf_desktop.model.settings import FEATURES, PRESETS, RANGES, Settings
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.number_field import NumberField
from rbf_desktop.ui.look.widgets import choice, describe, label, shrinkable

METHODS = {"closed form": CLOSED_FORM, "gradient descent": GRADIENT}


class SettingsForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._preset = PRESETS["quick"]
        self.method = choice(
            "Method",
            "The closed form solves for the weights exactly. Gradient descent improves the weights "
            "and each unit's width in many small steps.",
            METHODS,
        )
        self.features = choice(
            "Features",
            "What the network is shown: the directions of a digit's edges, or its raw pixels. "
            "Directions make about a sixth of the mistakes.",
            {name: name for name in FEATURES},
        )
        self.centers = NumberField(
            "Centers",
            "How many hidden units. More read better, and train slower.",
            *RANGES["centers"],
            whole=True,
        )
        self.width_scale = NumberField(
            "Width",
            "How far each unit reaches, as a multiple of the automatic width. Narrow units "
            "memorize; wide ones blur.",
            *RANGES["width"],
        )
        self.ridge = NumberField(
            "Regularization",
            "A penalty on large weights. More gives a smoother fit.",
            *RANGES["ridge"],
        )
        self.epochs = NumberField(
            "Epochs",
            "How often gradient descent goes through the data.",
            0,
            RANGES["epochs"][1],
            whole=True,
        )
        self.epochs.setSpecialValueText("automatic")
        self.rate = NumberField(
            "Rate",
            "The size of gradient descent's steps. Too large, and it diverges.",
            *RANGES["rate"],
        )
        self.seed = NumberField(
            "Seed", "The same seed gives the same model.", *RANGES["seed"], whole=True
        )
        self.move_centers = QCheckBox("Move the centers too")
        describe(self.move_centers, "Move the centers", "Let gradient descent move the centers.")

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        fields = (
            *(self.method, self.features),
            *(self.centers, self.width_scale),
            *(self.seed, self.ridge),
            *(self.epochs, self.rate),
        )
        self._of_descent: list[QWidget] = [self.epochs, self.rate, self.move_centers]
        for index, field in enumerate(fields):
            line, place = divmod(index, 2)
            name = label(field.accessibleName())
            grid.addWidget(name, line, 2 * place)
            grid.addWidget(field, line, 2 * place + 1)
            grid.setColumnStretch(2 * place + 1, 1)
            self._of_descent += [name] if field in self._of_descent else []
        grid.addWidget(self.move_centers, len(fields) // 2, 1, 1, 3)
        shrinkable(self.method, 5)
        theme.follow(grid, lambda: grid.setVerticalSpacing(theme.lines(0.2)))
        self.method.currentIndexChanged.connect(self._enable)
        self.show_preset("quick")

    def _enable(self) -> None:
        for field in self._of_descent:
            field.setVisible(self.method.currentData() == GRADIENT)

    def show_preset(self, name: str) -> None:
        preset = self._preset = PRESETS[name]
        self.method.setCurrentIndex(self.method.findData(preset.solver))
        self.features.setCurrentText(preset.features)
        self.centers.setValue(preset.centers)
        self.width_scale.setValue(preset.width)
        self.ridge.setValue(preset.ridge)
        self.epochs.setValue(preset.epochs or 0)
        self.rate.setValue(preset.rate)
        self.seed.setValue(preset.seed)
        self.move_centers.setChecked(preset.move_centers)
        self._enable()

    def settings(self) -> Settings:
        return replace(
            self._preset,
            solver=self.method.currentData(),
            features=self.features.currentData(),
            centers=int(self.centers.number()),
            width=self.width_scale.number(),
            ridge=self.ridge.number(),
            epochs=int(self.epochs.number()) or None,
            rate=self.rate.number(),
            seed=int(self.seed.number()),
            move_centers=self.move_centers.isChecked(),
        )
