from rbf_desktop.storage.export import write_csv


def test_exported_text_is_never_a_formula(tmp_path):
    write_csv(tmp_path / "t.csv", [["=SUM(A1)", "a,b", -1.5]])
    assert (tmp_path / "t.csv").read_text("utf-8-sig") == '\'=SUM(A1),"a,b",-1.5\n'
