from PySide6.QtWidgets import QMenu

from rbf_desktop import Recognizer, limits
from rbf_desktop.ui.look.dialogs import Button


def test_draw_train_save_restart_load(start, tmp_path):
    user = start()
    user.draw("3")
    assert user.answer == "3"
    user.press("8")
    user.train()
    assert user.find("progress").value() == user.find("progress").maximum()
    assert user.workspace.recognizer.model.record.settings.preset == "quick"
    assert user.window.isWindowModified()
    outputs = user.workspace.selected.outputs
    user.file = tmp_path / "mine.rbf"
    user.press("Ctrl+S")
    assert not user.window.isWindowModified()
    user.quit()

    user = start()
    assert "mine.rbf" in user.window.windowTitle()
    user.window.commands["builtin"].trigger()
    user.draw("3")
    assert user.answer == "3"
    user.file = tmp_path / "mine.rbf"
    user.press("Ctrl+O")
    assert (user.answer, user.workspace.selected.outputs) == ("8", outputs)
    assert user.window.files.recent() == [str(user.file)]


def test_asks_before_dropping_a_trained_model(user, digits_file, small_file, tmp_path):
    user.use_data(digits_file)
    user.train()
    model = user.workspace.recognizer.model
    user.reply = Button.Cancel
    user.drop(small_file)
    user.quit()
    user.reply = Button.Save  # and then no file is chosen
    user.quit()
    assert (user.gone, user.questions, user.workspace.recognizer.model) == (False, 3, model)
    user.file = tmp_path / "kept.rbf"
    user.drop(small_file)
    assert Recognizer.load(user.file).model.record == model.record
    assert user.workspace.document.path == small_file


def test_a_bad_model_leaves_the_open_one(user, tmp_path):
    before = user.workspace.recognizer
    (tmp_path / "bad.rbf").write_text("nonsense")
    user.drop(tmp_path / "bad.rbf")
    assert "bad.rbf: this is not an RBF Desktop model" in user.messages()[0]
    assert user.workspace.recognizer is before


def test_lessons_wait_for_a_missing_model_and_can_be_recovered(start, small_file):
    user = start()
    user.drop(small_file)
    user.draw("7")
    user.press("2")
    away = small_file.rename(small_file.with_name("away"))
    user = start()
    assert user.workspace.document.lessons == ()
    assert "lessons wait" in user.window.statusBar().currentMessage()
    user.quit()
    away.rename(small_file)
    document = start().workspace.document
    assert (document.path, len(document.lessons)) == (small_file, 1)

    small_file.unlink()
    user = start()
    user.window.files.fill_orphans(menu := QMenu(user.window))
    assert menu.actions()[0].text() == "1 from small.rbf"
    menu.actions()[0].trigger()
    user.draw("7")
    assert user.answer == "2"


def test_saving_asks_when_the_network_in_the_file_changed(user, small_file, builtin):
    user.drop(small_file)
    user.draw("7")
    user.press("2")
    builtin.save(small_file)
    newer, user.reply = small_file.read_bytes(), Button.Cancel
    user.press("Ctrl+S")
    assert (user.questions, small_file.read_bytes()) == (1, newer)
    user.reply = Button.Apply
    user.press("Ctrl+S")
    stored = Recognizer.load(small_file)
    assert (stored.model.record, len(stored.lessons)) == (builtin.model.record, 1)
    assert user.workspace.recognizer.model.record == builtin.model.record


def test_runs_and_the_trained_model_outlive_a_kill(start, digits_file, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_RUNS", 2)
    killed = start()
    for centers in (30, 40, 50):
        killed.use_data(digits_file, centers)
        killed.train()
    killed.draw("7")
    killed.press("2")
    user = start()
    user.draw("7")
    assert user.workspace.selected.outputs == killed.workspace.selected.outputs
    assert (user.workspace.document.name, user.window.isWindowModified()) == ("Run 3 (quick)", True)
    runs = user.tab("Train").runs
    user.click_item(runs.table, 0, 1)
    user.click(runs.use)
    assert len(user.workspace.recognizer.model.network.units) == 40
    user.reply = Button.Yes
    user.click_item(runs.table, 0, 1)
    user.press("Del")
    assert user.answer == "2"
    user.reply = Button.Discard
    user.quit()
    user = start()
    assert [run.number for run in user.window.trainer.runs] == [3]
    assert user.workspace.document.name == "Built-in model"
