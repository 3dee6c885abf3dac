def test_lessons_are_listed_relabelled_exported_deleted_and_undone(user, tmp_path):
    panel = user.tab("Lessons")
    user.draw("7")
    user.press("1")
    user.click_item(panel.list, 0)
    user.choose(panel.label, "9")
    user.click(panel.relabel)
    assert (user.answer, panel.list.model().index(0, 0).data()) == ("9", "is 9")
    user.file = tmp_path / "mine"
    user.click(panel.export)
    assert '"label": 9' in (tmp_path / "mine.jsonl").read_text()
    user.click_item(panel.list, 0)
    user.press("Del")
    assert (user.answer, panel.list.model().rowCount()) == ("7", 0)
    for text in "917":
        user.click(panel.undo)
        assert user.answer == text


def test_a_digit_key_relabels_the_selected_lesson(user):
    user.draw("7")
    user.press("1")
    user.click("clear")
    user.draw("3")
    user.click_item(user.tab("Lessons").list, 0)
    user.press("2")
    assert ([one.label for one in user.workspace.document.lessons], user.answer) == (["2"], "3")
