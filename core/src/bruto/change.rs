//! What every writing tool goes through: lock, plan on the board as it is now, write, log, reply.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Bruto;
use super::board::{Author, Board, Draft, Kind, Note};
use super::log;
use super::project::Project;
use super::view::View;
use super::words::{USUAL_REPLY, bounded, inline, quote};
use crate::ports::storage::{Access, Fault, Stamp};
use crate::text::json;
use crate::write::refuse_if_cancelled;
use crate::write::{Session, Written};
use crate::{Call, Code, Error, Result};

// The arguments that all writing tools share.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Writing {
    project: Option<String>,
    /// Your agent or subagent id.
    agent: Option<String>,
    /// Only show the diff.
    dry_run: Option<bool>,
}

/// One call of a writing tool.
pub(super) struct Change<'a> {
    pub bruto: &'a Bruto,
    pub call: &'a Call,
    pub project: Project,
    pub author: Author,
    /// The files that the call names, as the board keeps them. The log gets their hashes.
    pub files: Vec<String>,
    pub may_start_board: bool,
    is_dry_run: bool,
}

/// What a writing tool says.
#[derive(Default)]
pub(super) struct Report {
    /// What happened, in a line. The log gets it too.
    pub summary: String,
    /// Lines that the caller should not miss.
    pub warnings: Vec<String>,
    /// Paragraphs to read on with.
    pub details: Vec<String>,
    /// More members for the call's line in the log.
    pub logged: Vec<(&'static str, Value)>,
    /// Text that the change replaces, and that has to be in the log before it may.
    pub log_ahead: Option<Value>,
    /// The call found nothing to do, which is not worth a line in the log.
    pub is_idle: bool,
}

impl From<String> for Report {
    fn from(summary: String) -> Self {
        Self { summary, ..Self::default() }
    }
}

/// A change that was made, or previewed.
pub(super) struct Applied {
    pub report: Report,
    /// The board as the change left it.
    pub board: Arc<Board>,
    /// The ids of the notes that it was about.
    pub subjects: Vec<String>,
}

/// The result of planning.
struct Planned {
    report: Report,
    board: Arc<Board>,
    signed: Vec<(String, Timestamp)>,
}

impl Bruto {
    /// Logs a call of a writing tool whose arguments were refused before they reached it.
    pub fn log_refusal(&self, call: &Call, error: &Error) -> Result<()> {
        let argument = |name| call.arguments.get(name);
        let text = |name| argument(name).and_then(Value::as_str).map(str::to_owned);
        let dry_run = argument("dryRun").map(|flag| flag == true || flag == "true");
        let change =
            self.change(call, &Writing { project: text("project"), agent: text("agent"), dry_run })?;
        if change.project.has_board() && !change.is_dry_run {
            change.log(change.code_state(), &[], Err(error))?;
        }
        Ok(())
    }

    pub(super) fn change<'a>(&'a self, call: &'a Call, writing: &Writing) -> Result<Change<'a>> {
        let named = |name: Option<&str>| name.map(inline).filter(|name| !name.is_empty());
        let client = call.client.as_ref();
        Ok(Change {
            bruto: self,
            call,
            project: self.project(Some(&*call.caller), writing.project.as_deref())?,
            author: Author {
                client: named(client.map(|client| &*client.name)).unwrap_or_else(|| "unknown".to_owned()),
                version: named(client.and_then(|client| client.version.as_deref())),
                agent: named(writing.agent.as_deref()).or_else(|| named(self.settings.agent.as_deref())),
            },
            files: Vec::new(),
            may_start_board: false,
            is_dry_run: writing.dry_run.unwrap_or(false),
        })
    }
}

impl Change<'_> {
    /// Carries out `plan`, which drafts the change and returns how to report it from the changed
    /// board. It runs again whenever the app saves in between.
    pub(super) fn apply<R>(&self, plan: impl Fn(&mut Draft<'_>) -> Result<R>) -> Result<String>
    where
        R: FnOnce(&Board) -> Report,
    {
        Ok(self.reply(self.carry_out(plan)?.report))
    }

    /// The same, for a tool that adds to the report once the lock is free.
    pub(super) fn carry_out<R>(&self, plan: impl Fn(&mut Draft<'_>) -> Result<R>) -> Result<Applied>
    where
        R: FnOnce(&Board) -> Report,
    {
        let Self { bruto, project, .. } = self;
        let mut subjects = Vec::new();
        let mut rehearse = || self.attempt(&bruto.writer.begin(&[])?, true, &plan, &mut subjects);
        if self.is_dry_run {
            let (report, board) = self.preview(rehearse()?);
            return Ok(Applied { report, board, subjects });
        }
        let folder = project.folder();
        if !project.has_board() && !bruto.is_folder(&folder) {
            // A refused call must leave no folder behind.
            rehearse()?;
            bruto.ports.storage.create_folder(&folder, Access::Default)?;
        }

        let code_state = self.code_state();
        let session = bruto.writer.begin(&[folder]);
        let outcome = session.as_ref().map_err(Error::clone).and_then(|session| {
            let Planned { report, board, signed } = self.attempt(session, false, &plan, &mut subjects)?.value;
            bruto.cache.store(&project.board(), Stamp::UNSETTLED, &board);
            bruto.holders.remember(project, &self.author, signed);
            Ok((report, board))
        });
        // Under the lock, so that the log has the order in which the writes happened.
        let logged = match &outcome {
            Ok((report, _)) if report.is_idle => Ok(()),
            outcome => self.log(code_state, &subjects, outcome.as_ref().map(|(report, _)| report)),
        };
        drop(session);

        match (outcome, logged) {
            (Ok((report, board)), Ok(())) => Ok(Applied { report, board, subjects }),
            (Ok((mut report, board)), Err(fault)) => {
                report.warnings.push(format!("The change stands, but writing the log failed: {fault}."));
                for (member, value) in &report.logged {
                    let (what, text) = match (*member, value.as_str(), value["answer"].as_str()) {
                        ("feedback", Some(text), _) => ("feedback was cleared", text),
                        ("replaced", _, Some(text)) => ("answer was replaced", text),
                        _ => continue,
                    };
                    let text = quote(text, usize::MAX, "");
                    report.details.push(format!("This {what}, and is not in the log:\n{text}"));
                }
                Ok(Applied { report, board, subjects })
            }
            (Err(error), Ok(())) => Err(error),
            (Err(error), Err(fault)) => {
                let hint = format!("{} Writing the log failed too: {fault}.", error.hint());
                Err(error.with_hint(hint))
            }
        }
    }

    pub(super) fn view<'b>(&'b self, board: &'b Board) -> View<'b> {
        self.bruto.view(&self.project, board)
    }

    pub(super) fn now(&self) -> Timestamp {
        self.bruto.ports.clock.now()
    }

    /// The note that the call is about, if agents may change it.
    pub(super) fn note_to_change<'b>(&self, draft: &mut Draft<'b>, reference: &str) -> Result<&'b Note> {
        let note = draft.board.find_note(reference)?;
        self.require_open(draft, note)?;
        Ok(note)
    }

    /// Makes `note` the subject of the call, and refuses it unless agents may change it.
    pub(super) fn require_open(&self, draft: &mut Draft<'_>, note: &Note) -> Result<()> {
        draft.subjects.push(note.id.clone());
        let (what, hint) = match note.kind {
            _ if note.is_open_to_agents() => return Ok(()),
            Kind::Rule => ("a standing rule", "Follow it in all your work; only the user changes it."),
            _ => (
                "read-only for agents",
                "Tell the user what you found, or put it in a new note with create_note.",
            ),
        };
        let message =
            format!("{} is {what}, so it cannot be answered, edited or moved.", draft.board.name(note));
        Err(Error::new(Code::Refused, message, hint))
    }

    fn attempt<R: FnOnce(&Board) -> Report>(
        &self,
        session: &Session<'_>,
        dry_run: bool,
        plan: &impl Fn(&mut Draft<'_>) -> Result<R>,
        subjects: &mut Vec<String>,
    ) -> Result<Written<Planned>> {
        let Self { bruto, project, .. } = self;
        let (file, limit) = (project.board(), bruto.settings.board_limit);
        let mut logged_ahead = None;
        session.write(dry_run, |transaction| {
            // A claim that nobody hears of would keep its note from everyone.
            refuse_if_cancelled(&*self.call.caller)?;
            let found = bruto.read_board_bytes(&file)?;
            transaction.depend_on(&file, found.as_deref().map(Board::bytes));
            let before = match found {
                Some(board) => board,
                None if self.may_start_board => {
                    project.check_new_board()?;
                    Arc::new(Board::blank(&project.default_title()))
                }
                None => return Err(project.missing_board()),
            };
            let mut draft = Draft::new(&before, &self.author, &*bruto.ports.clock);
            let report = plan(&mut draft);
            *subjects = std::mem::take(&mut draft.subjects);
            let (report, signed) = (report?, std::mem::take(&mut draft.signed));
            let board = match draft.finish().map_err(|error| error.in_file(&file))? {
                Some(after) if after.text().len() as u64 > limit.most => {
                    return Err(Error::from(Fault::TooLarge { limit }.at(&file)).within("With this change"));
                }
                Some(after) => {
                    transaction.put_shared(&file, after.bytes())?;
                    Arc::new(after)
                }
                None => before.clone(),
            };
            let mut report = report(&board);
            report.logged.extend(log::states(subjects, &before, &board));
            // This is the one effect that a plan has. The board must not lose the text before the log has it.
            if let Some(replaced) = report.log_ahead.take()
                && !dry_run
                && logged_ahead.as_ref() != Some(&replaced)
            {
                self.log_ahead(subjects, &replaced).map_err(|fault| {
                    Error::from(fault)
                        .within("The text to be replaced cannot be logged, so the note stays as it is")
                })?;
                logged_ahead = Some(replaced);
            }
            Ok(Planned { report, board, signed })
        })
    }

    fn preview(&self, written: Written<Planned>) -> (Report, Arc<Board>) {
        // A diff of lines says nothing about a board that is one long line.
        let diff = written.diff(&self.project.root, USUAL_REPLY, |_, text| {
            let unfolded = (!text.trim().contains('\n')).then(|| json::read(text).ok()).flatten();
            unfolded.map_or_else(|| text.to_owned(), |board| format!("{board:#}\n"))
        });
        let Planned { mut report, board, .. } = written.value;
        report.summary = format!("Dry run, nothing was written. A real call would say: {}", report.summary);
        report.details.insert(0, if diff.is_empty() { "The board would not change.".into() } else { diff });
        (report, board)
    }

    pub(super) fn reply(&self, Report { summary, warnings, details, .. }: Report) -> String {
        let board = format!("Board: {}", self.project.board());
        let head = [vec![summary], warnings, vec![board]].concat().join("\n");
        bounded([vec![head], details].concat().join("\n\n"))
    }
}
