//! The listing's output as a port may print it: with the replies echoed, or without.

use super::transcript::Transcript;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Echo {
    Shown,
    Hidden,
    /// The reply is hidden, but its line is ended.
    LineEnd,
}

pub struct View {
    pub echo: Echo,
    pub text: String,
    /// Where the text goes on after each reply: here, and in the transcript.
    resumptions: Vec<(usize, usize)>,
}

impl View {
    /// Each view that is different.
    pub fn all(transcript: &Transcript) -> Vec<Self> {
        let mut views = vec![Self::new(transcript, Echo::Shown)];
        if transcript.questions.iter().any(|q| !q.echo.is_empty()) {
            views.extend([Echo::Hidden, Echo::LineEnd].map(|echo| Self::new(transcript, echo)));
        }
        views
    }

    fn new(transcript: &Transcript, echo: Echo) -> Self {
        let output = &transcript.output;
        let (mut text, mut resumptions, mut from) = (String::new(), Vec::new(), 0);
        for question in &transcript.questions {
            let reply = &output[question.echo.clone()];
            text += &output[from..question.echo.start];
            text += match echo {
                Echo::Shown => reply,
                Echo::LineEnd if reply.ends_with('\n') => "\n",
                Echo::LineEnd | Echo::Hidden => "",
            };
            from = question.echo.end;
            resumptions.push((text.len(), from));
        }
        text += &output[from..];
        Self {
            echo,
            text,
            resumptions,
        }
    }

    /// The offset in the text for one in the transcript that is not in a hidden reply.
    pub fn offset_of(&self, original: usize) -> usize {
        let last = self
            .resumptions
            .partition_point(|&(_, at)| at <= original)
            .checked_sub(1);
        let (here, there) = last.map_or((0, 0), |last| self.resumptions[last]);
        here + (original - there)
    }

    /// How many replies come before an offset in the text.
    fn replies_before(&self, offset: usize) -> usize {
        self.resumptions.partition_point(|&(at, _)| at <= offset)
    }

    /// The transcript's offset for one in the text.
    pub fn original(&self, offset: usize) -> usize {
        let last = self.replies_before(offset).checked_sub(1);
        let (here, there) = last.map_or((0, 0), |last| self.resumptions[last]);
        there + (offset - here)
    }
}
