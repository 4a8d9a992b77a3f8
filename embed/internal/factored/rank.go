package factored

import (
	"example.com/kge/embed"
	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// ranking is the scratch memory of ranking.
//
// Candidates are screened: a fast estimate with a proven slack settles most of them, and those
// whose estimate lies within the slack of the answer's score are scored exactly. So the ranks are
// those that exact scores for all would give.
type ranking struct {
	questions embed.Block
	starts    []int // the first query of each question, and the end of the last one's
	doubtful  []uint32
	codes     kernel.Codes
	longest   float32 // of the candidates, for the dot product

	candidateMemory, answerMemory, estimateMemory, slackMemory, exactMemory kernel.Buffer
}

// Answers implements [eval.Scorer].
func (s *Scorer) Answers(queries []eval.Query, scores []float32) error {
	const atOnce = 256
	for first := 0; first < len(queries); first += atOnce {
		s.questions.Reset()
		for _, q := range queries[first:min(first+atOnce, len(queries))] {
			s.questions.Ask(q)
		}
		s.askQuestions()
		answers := s.project(&s.answerMemory, s.entities.Pick(s.questions.Answers), queries[0].Relation)
		s.Metric.pairs(scores[first:], s.queries, answers)
	}
	return nil
}

func (s *Scorer) askQuestions() {
	b := &s.questions
	s.findSigns(b)
	s.makeQueries(s.project(&s.pointMemory, s.entities.Pick(b.Anchors), b.Relations[0]), b.Relations, s.signs)
}

// Candidates implements [eval.Scorer]. Queries that ask the same question share their estimates.
func (s *Scorer) Candidates(queries []eval.Query, bars []float32, from, to graph.ID, visit func(int, []float32)) error {
	candidates := s.project(&s.candidateMemory, s.entities.Slice(int(from), int(to)), queries[0].Relation)
	if bars != nil && len(queries) <= mostUnscreened {
		s.scoreEach(queries, candidates, visit)
		return nil
	}
	atOnce, screened := productRows, bars != nil
	if screened {
		atOnce = s.prepareScreen(candidates)
	}
	for next := 0; next < len(queries); {
		s.questions.Reset()
		s.starts = s.starts[:0]
		for next < len(queries) && s.questions.Len() < atOnce {
			question := queries[next]
			s.questions.Ask(question)
			s.starts = append(s.starts, next)
			for next < len(queries) && queries[next].SameQuestion(question) {
				next++
			}
		}
		s.starts = append(s.starts, next)
		s.askQuestions()
		estimates, slacks := s.estimate(candidates, screened)
		for row := range s.queries.Len {
			scores := estimates.Row(row)[:candidates.Len]
			for query := s.starts[row]; query < s.starts[row+1]; query++ {
				if screened {
					s.settle(scores, s.queries.Row(row), candidates, bars[query], slacks[row])
				}
				visit(query, scores)
			}
		}
	}
	return nil
}

// mostUnscreened queries are scored exactly in the time that it takes to prepare for estimates.
const mostUnscreened = 4

func (s *Scorer) scoreEach(queries []eval.Query, candidates kernel.Rows, visit func(int, []float32)) {
	s.questions.Reset()
	for _, q := range queries {
		s.questions.Ask(q)
	}
	s.askQuestions()
	scores := s.exactMemory.Floats(candidates.Len)
	for i := range queries {
		s.Metric.pairs(scores, kernel.Repeat(s.queries.Row(i), len(scores)), candidates)
		visit(i, scores)
	}
}

// prepareScreen returns how many questions to estimate at a time: enough to pay for packing the
// candidates, where that is done each time, and otherwise so few that their scores stay near.
func (s *Scorer) prepareScreen(candidates kernel.Rows) (atOnce int) {
	switch s.Metric.Metric {
	case kernel.L1:
		s.codes.Load(candidates, s.dimensions)
		return 12
	case kernel.Dot:
		s.longest = 0
		for _, length := range s.lengths(candidates) {
			s.longest = max(s.longest, length)
		}
	}
	return productRows
}

const productRows = 96

func (s *Scorer) lengths(rows kernel.Rows) []float32 {
	lengths := s.slackMemory.Floats(rows.Len)
	Metric{kernel.Dot, true}.pairs(lengths, rows, rows)
	for i := range lengths {
		lengths[i] = -lengths[i]
	}
	return lengths
}

// rounding bounds, with room to spare, the relative gap between two ways to sum a row's terms.
func (s *Scorer) rounding() float32 { return float32(s.relations.Width+16) * 0x1p-22 }

// estimate returns a row of estimates for each question, and its slack. Rounding in proportion to
// the score comes on top. Unless screened, that is the only error, and slacks says nothing.
func (s *Scorer) estimate(candidates kernel.Rows, screened bool) (estimates kernel.Rows, slacks []float32) {
	if screened && s.Metric.Metric == kernel.L1 {
		estimates, slacks = s.estimateMemory.Rows(s.queries.Len, kernel.CodedWidth(candidates.Len)), s.slackMemory.Floats(s.queries.Len)
		s.codes.Estimate(estimates, slacks, s.queries)
		return estimates, slacks
	}
	estimates = s.estimateMemory.Rows(s.queries.Len, kernel.Pad(candidates.Len))
	s.Metric.allPairs(&s.multiplier, estimates, s.queries, candidates)
	if !screened || s.Metric.Metric != kernel.Dot {
		return estimates, s.slackMemory.Zeros(1, s.queries.Len).Data
	}
	// The terms of a dot product cancel, so its error is in proportion to the lengths instead.
	slacks = s.lengths(s.queries)
	for i := range slacks {
		slacks[i] *= s.longest * s.rounding()
	}
	return estimates, slacks
}

// settle replaces each estimate that could lie on the wrong side of the bar by the exact score.
func (s *Scorer) settle(scores, query []float32, candidates kernel.Rows, bar, slack float32) {
	const underflow = 1e-18
	slack += (max(bar, -bar)+slack)*s.rounding() + underflow
	s.doubtful, _ = kernel.Band(s.doubtful[:0], scores, bar-slack, bar+slack)
	if len(s.doubtful) == 0 {
		return
	}
	exact := s.exactMemory.Floats(len(s.doubtful))
	s.Metric.pairs(exact, kernel.Repeat(query, len(exact)), candidates.Pick(s.doubtful))
	for i, candidate := range s.doubtful {
		scores[candidate] = exact[i]
	}
}
