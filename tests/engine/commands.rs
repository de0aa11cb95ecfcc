use std::fs;

use crate::jipu;

fn stdout(args: &[&str]) -> String {
    let output = jipu(args);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn complaint(args: &[&str]) -> String {
    let output = jipu(args);
    assert_eq!(output.status.code(), Some(1), "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// A temporary folder, and a way to name files in it.
fn folder() -> impl Fn(&str) -> String {
    let folder = tempfile::tempdir().unwrap();
    move |name| folder.path().join(name).display().to_string()
}

#[test]
fn judge_prints_a_verdict_for_each_game() {
    let path = folder();
    let game = |moves: &str| {
        format!("[FEN \"4k4/9/1c7/9/9/9/9/9/R8/3K5 w\"]\n[Format \"ICCS\"]\n\n{moves} *\n\n")
    };
    fs::write(
        path("games.pgn"),
        game(&"a1b1 b7a7 b1a1 a7b7 ".repeat(2)) + &game("a1b1"),
    )
    .unwrap();
    let printed = stdout(&["judge", "--json", &path("games.pgn")]);
    let verdicts: Vec<serde_json::Value> = printed
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        [
            &verdicts[0]["result"],
            &verdicts[0]["ending"],
            &verdicts[1]["result"]
        ],
        ["0-1", "repetition", "*"]
    );
    assert!(
        stdout(&["judge", &path("games.pgn")])
            .starts_with("0-1\tRed perpetually chases the cannon")
    );
}

#[test]
fn a_book_counts_results_and_merges_mirror_images() {
    let path = folder();
    fs::write(
        path("games.tsv"),
        "\u{feff}moves\tresult\r\nh2e2 h9g7\t1-0\r\nb2e2 b9c7\t1/2-1/2\r\nc3c4\t0-1\r\n",
    )
    .unwrap();
    stdout(&[
        "book",
        "build",
        &path("games.tsv"),
        "-o",
        &path("book"),
        "--min-games",
        "2",
    ]);
    assert!(
        stdout(&["book", "show", "--book", &path("book")])
            .ends_with("move\nh2e2\t2\t1\t1\t0\t75%\tC2=5\n")
    );
    assert!(
        stdout(&["book", "show", "--book", &path("book"), "b2e2"])
            .ends_with("b9c7\t2\t0\t1\t1\t25%\tH2+3\n")
    );

    let before = fs::read(path("book")).unwrap();
    fs::write(path("games.tsv"), "result\tmoves\n1-0\th2e2 h2e2\n").unwrap();
    assert!(
        complaint(&["book", "build", &path("games.tsv"), "-o", &path("book")]).contains("line 2")
    );
    assert_eq!(fs::read(path("book")).unwrap(), before);
    assert!(complaint(&["book", "show", "--book", &path("games.tsv")]).contains("no jipu book"));
}

#[test]
fn a_book_is_built_from_any_record_and_shown_in_any_notation() {
    let path = folder();
    fs::write(path("a.txt"), "炮二平五 马8进7 马二进三 1-0").unwrap();
    fs::write(path("b.txt"), "炮二平五 炮8平5").unwrap();
    let files = [
        &path("a.txt"),
        &path("b.txt"),
        "samples/records/sacrifice.xqf",
    ];
    let options = ["-o", &path("book"), "--min-games", "2"];
    let output = jipu(&[&["book", "build"], &files[..], &options].concat());
    assert!(String::from_utf8_lossy(&output.stderr).contains("1 games were left out"));
    assert!(stdout(&["book", "show", "--book", &path("book")]).contains("h2e2\t2\t2"));

    let iccs = stdout(&["book", "show", "h2e2", "h9g7"]);
    assert!(iccs.contains("h0g2"));
    for moves in [
        &["炮二平五", "马８进７"][..],
        &["1. 炮二平五 馬8進7"],
        &["C2=5", "H8+7"],
    ] {
        assert_eq!(stdout(&[&["book", "show"], moves].concat()), iccs);
    }
    for bad in ["炮二平八", "hello"] {
        complaint(&["book", "show", bad]);
    }
}

#[test]
fn the_search_is_tuned_into_a_file_that_the_engine_takes() {
    let path = folder();
    let moves = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 b0c2 c9e7";
    fs::write(path("games.tsv"), format!("result\tmoves\n*\t{moves}\n")).unwrap();
    fs::write(path("numbers"), "jipu-search 1\nfutility_margin 200\n").unwrap();
    let options = ["-o", &path("numbers"), "--pairs", "2", "--nodes", "300"];
    stdout(&[&["train", "search", &path("games.tsv")], &options[..]].concat());
    let numbers = fs::read_to_string(path("numbers")).unwrap();
    let margin = numbers
        .lines()
        .find_map(|line| line.strip_prefix("futility_margin "));
    assert!((198..=202).contains(&margin.unwrap().parse().unwrap()));
    let tuned = format!("jipu,SearchFile={}", path("numbers"));
    assert!(
        stdout(&["match", &tuned, "jipu", "--games", "2", "--nodes", "300"]).contains("2 games")
    );
}

#[test]
fn a_trained_policy_changes_the_search() {
    let path = folder();
    let moves = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 b0c2 c9e7";
    fs::write(path("games.tsv"), format!("result\tmoves\n*\t{moves}\n")).unwrap();
    let options = ["-o", &path("policy"), "--positions", "200", "--epochs", "1"];
    stdout(&[&["train", "policy", &path("games.tsv")], &options[..]].concat());
    let game = |player: &str| {
        let games = [
            "--games",
            "2",
            "--nodes",
            "300",
            "--seed",
            "1",
            "-o",
            &path("games.pgn"),
        ];
        stdout(&[&["match", player, "jipu"], &games[..]].concat());
        let written = fs::read_to_string(path("games.pgn")).unwrap();
        let moves = written.lines().filter(|line| !line.starts_with('['));
        moves.collect::<String>()
    };
    assert_eq!(game("jipu"), game("jipu"));
    assert_ne!(
        game("jipu"),
        game(&format!("jipu,PolicyFile={}", path("policy")))
    );

    fs::write(path("games.tsv"), "result\tmoves\n*\t\n").unwrap();
    let refusal = complaint(&["train", "policy", &path("games.tsv"), "-o", &path("none")]);
    assert!(refusal.contains("no moves"), "{refusal}");
}

#[test]
fn the_deeper_engine_wins_a_match_whose_games_can_be_read_back() {
    let path = folder();
    let printed = stdout(&[
        "match",
        "jipu,depth=7",
        "jipu,depth=1,protocol=ucci",
        "--games",
        "40",
        "--sprt",
        "0",
        "200",
        "-o",
        &path("games"),
    ]);
    assert!(
        printed.contains("more like 200 Elo") && !printed.contains("40 games"),
        "{printed}"
    );
    assert_eq!(printed.matches("; 0 forfeits").count(), 2);
    stdout(&[
        "book",
        "build",
        &path("games"),
        "-o",
        &path("book"),
        "--min-games",
        "2",
    ]);
    assert!(complaint(&["match", "jipu,Colour=red", "jipu"]).contains("no option \"Colour\""));
}

#[test]
fn bench_is_repeatable_and_the_table_saves_nodes() {
    let nodes = |more: &[&str]| -> u64 {
        stdout(&[&["bench", "--depth", "8"], more].concat())
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    assert_eq!(nodes(&[]), nodes(&[]));
    // With reductions, a search that has no stored move is also a shallower one.
    assert!(nodes(&["--without", "table,reductions"]) > nodes(&["--without", "reductions"]));
}

#[test]
fn self_play_resumes_and_both_trainers_learn_from_it() {
    let path = folder();
    fs::write(
        path("games.tsv"),
        "result\tmoves\n*\th2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5\n",
    )
    .unwrap();
    let play = |positions| {
        stdout(&[
            "train",
            "selfplay",
            &path("games.tsv"),
            "-o",
            &path("data"),
            "--depth",
            "1",
            "--positions",
            positions,
            "--seed",
            positions,
        ])
    };
    play("1000");
    let mut first = fs::read(path("data")).unwrap();
    assert!(complaint(&["train", "tune", &path("data"), "-o", &path("out")]).contains("too few"));
    // As if the run had been cut off in the middle of a record.
    first.truncate(first.len() / 32 * 32 - 32);
    fs::write(path("data"), [&first[..], b"cut"].concat()).unwrap();
    play("50000");
    let all = fs::read(path("data")).unwrap();
    assert!(all.starts_with(&first) && all.len().is_multiple_of(32));

    fs::write(path("zero"), "jipu-weights 1\n").unwrap();
    for trainer in ["tune", "network"] {
        let output = jipu(&[
            "train",
            trainer,
            &path("data"),
            "--weights",
            &path("zero"),
            "--epochs",
            "3",
            "-o",
            &path(trainer),
        ]);
        let log = String::from_utf8(output.stderr).unwrap();
        let errors: Vec<f64> = log
            .lines()
            .filter_map(|line| line.split_once("error ")?.1[..8].parse().ok())
            .collect();
        assert!(errors[3] < 0.7 * errors[0], "{log}");
    }
}
