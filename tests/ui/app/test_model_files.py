from rbf_desktop import Recognizer
from rbf_desktop.ui.common.dialogs import Button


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


def test_the_next_start_restores_lessons_even_if_the_model_is_gone(start, small_file):
    user = start()
    user.drop(small_file)
    user.draw("7")
    user.press("2")
    assert [lesson.label for lesson in start().workspace.document.lessons] == [2]
    small_file.unlink()
    user = start()
    user.draw("7")
    assert (user.answer, user.workspace.document.path) == ("2", None)
