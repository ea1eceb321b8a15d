use super::*;

fn answer(lesson: &str, lines: &str) -> String {
    let Task { file, exercise, .. } = &Task::named_by(&format!("lesson/{lesson}")).unwrap()[0];
    format!("https://example.org/#{}", exercise.link_to(file, &exercise.answered_with(&[lines.into()])).pack().unwrap())
}

fn rows(tasks: &str, list: &str) -> Vec<Row> {
    let tasks = Task::named_by(tasks).unwrap();
    Submission::all_in(list, "the list").unwrap().iter().flat_map(|it| it.rows(&tasks)).collect()
}

#[test]
fn a_list_gives_the_same_rows_however_it_was_saved() {
    let (one, two) = (answer("vacuous", "one;"), answer("vacuous", "two;"));
    let clean = rows("lesson/vacuous", &format!("Ada King,{one}\nZoë O'Neil,{two}"));
    assert_eq!(
        Vec::from_iter(clean.iter().map(|it| (&*it.name, it.answer.is_ok()))),
        [("Ada King", true), ("Zoë O'Neil", true)]
    );
    for list in [
        format!("\u{feff}Name,Link\r\n\"Ada King\",\"{one}\"\r\nZoë O'Neil, {two} \r\n,\r\n"),
        format!("Time;First name;Surname;Answer\n1:00;Ada;King;{one}\n2:00;Zoë;O'Neil;{two}\n"),
        format!("Week 3,,\n\nStudent,Link,Remark\nAda King,{one},late\nZoë O'Neil,{two},\n"),
        format!("{one}\tAda King\r{two}\tZoë O'Neil\r"),
        format!("Ada King {one}\n\nZoë  O'Neil   <{two}>\n"),
    ] {
        assert!(rows("lesson/vacuous", &list) == clean, "{list}");
    }
    assert_eq!(rows("lesson/vacuous", &format!("King, Ada;{one}"))[0].name, "King, Ada");
}

#[test]
fn each_fault_costs_one_row_and_says_what_it_is() {
    let link = answer("vacuous", "");
    let list = format!("A,{}\nB,\nC,https://example.org/#draft/12\n,{link}\nE,{}", &link[..60], answer("inputs", ""));
    let found = rows("lesson/vacuous", &list);
    let reasons = found.iter().map(|row| row.answer.as_ref().err().map_or("", |mark| &mark.reason));
    for (reason, part) in reasons.zip(["cut short", "Line 2 of the list has no link", "draft"]) {
        assert!(reason.contains(part), "{reason}");
    }
    assert_eq!((found.len(), &*found[3].name), (5, "Line 4 of the list"));
    assert!(matches!(
        &rows("course", "{ \"name\": ")[..],
        [Row { answer: Err(Mark { outcome: Outcome::Broken, .. }), .. }]
    ));
}

#[test]
fn a_file_of_answers_has_a_row_for_each_exercise() {
    let file =
        HandIn { name: "Ada".into(), answers: vec![answer("midpoint", "mine;"), answer("inputs", "")] }.to_text();
    let (all, one) = (rows("course", &file), rows("#lesson/midpoint/exercise", &file));
    assert_eq!((all.len(), all.iter().filter(|row| row.answer.is_ok()).count()), (Task::all_of(&COURSE).len(), 2));
    assert!(matches!(&one[..], [Row { answer: Ok(answer), .. }] if answer.source.contains("mine;")));
}

#[test]
fn a_name_stays_text_and_a_link_leads_to_the_teachers_page() {
    let link = answer("vacuous", "");
    let found = rows("lesson/vacuous", &format!("\"=1+\"\"1\"\"\",{link}\n007,{link}\nÉmile,{link}"));
    let (tasks, mark) = (Task::named_by("lesson/vacuous").unwrap(), Mark::of(Some("-1\nis wrong".into())));
    let table = to_csv(&tasks, found.iter().map(|row| (row, &mark)), "https://teacher.example/");
    let starts = [
        "\u{feff}\"Name\"",
        "\"'=1+\"\"1\"\"\",",
        "\"'007\",",
        "\"Émile\",\"A proof of nothing\",\"failed\",\"'-1 is wrong\",\"https://teacher.example/#v2/",
    ];
    assert!(
        table.lines().count() == 4 && table.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{table}"
    );
}

#[test]
fn a_course_comes_back_from_its_link_and_its_file_without_its_solutions() {
    let (linked, text) = (Course::unpack(&COURSE.pack().unwrap()).unwrap(), COURSE.to_text());
    assert!(linked.to_text() == text && Task::named_by(&text).unwrap() == Task::all_of(&COURSE));
    assert!(linked.lessons().all(|lesson| lesson.solution.is_none()) && !text.contains("assume(n >= -46340"));
    assert!(Course::from_text(&text.replacen(":4,", ":99,", 1)).is_err_and(|fault| fault.contains("format 99")));
}
