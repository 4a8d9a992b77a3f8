package blend

import (
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/learn/paths"
)

// Vector has a number for each feature of a candidate. The features come in four parts, each of
// which is cheap to score for all candidates in its own way.
type Vector [featureCount]float32

// Where the parts start. Those of rules and links are 0 for most candidates.
const (
	embeddingPart = 0
	rulePart      = 4
	profilePart   = 18
	isAnchor      = 22
	isLinked      = 23
	featureCount  = 24
)

// FeatureNames names the places of a [Vector].
var FeatureNames = [featureCount]string{
	"embedding", "embedding_over_2nd", "embedding_over_10th", "embedding_over_100th",
	"rules", "log_rules", "rules_of_best", "path", "log_path", "log_3rd_path", "log_all_paths", "log_short_path", "log_6th_path",
	"constant", "log_constant", "log_3rd_constant", "log_open", "log_bare",
	"in_role", "log_in_role", "unseen", "log_degree",
	"is_anchor", "linked",
}

// roughLog is log2 at the powers of 2, and straight between them. It is many times faster than
// the logarithm, and as good a feature.
func roughLog(x float32) float32 { return float32(int32(math.Float32bits(x))-127<<23) / (1 << 23) }

// logWeight is 0 for no weight, and logarithmic from a thousandth on.
func logWeight(weight float32) float32 { return roughLog(1 + 1024*weight) }

func positive(x float32) float32 {
	if x > 0 {
		return x
	}
	return 0
}

func indicator(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// inquiry holds what the two models say to one query at a time, for one goroutine.
type inquiry struct {
	Parts
	rows    *eval.Rows
	applier *paths.Applier
	scores  []float32 // of the embedding, for a batch of queries

	query     eval.Query
	embedding []float32
	// known marks the answers that the facts give, and linked the anchor's other neighbours.
	known, linked []bool
	// leaders are the unknown candidates that the embedding scores highest. Its scores may have any
	// scale, so they are measured from those of the first, 2nd, 10th and 100th.
	leaders  leaders
	marks    [4]float32
	bestRule float32
}

func newInquiry(p Parts) *inquiry {
	return &inquiry{
		Parts: p, rows: eval.NewRows(p.Embedding, p.Entities), applier: p.Rules.NewApplier(),
		known: make([]bool, p.Entities), linked: make([]bool, p.Entities),
	}
}

// each calls visit once the inquiry is about each of the queries.
func (in *inquiry) each(queries []eval.Query, visit func(query int)) error {
	batch := min(max(1<<21/in.Entities, 1), 64)
	for first := 0; first < len(queries); first += batch {
		part := queries[first:min(first+batch, len(queries))]
		if len(in.scores) < len(part)*in.Entities {
			in.scores = make([]float32, len(part)*in.Entities)
		}
		if err := in.rows.Score(part, in.scores); err != nil {
			return err
		}
		for i, q := range part {
			if err := in.applier.Apply(q); err != nil {
				return err
			}
			q.Anchor = in.Rules.Representative(q.Anchor)
			in.query, in.embedding = q, in.scores[i*in.Entities:][:in.Entities]
			in.mark(true)
			in.findLeaders()
			visit(first + i)
			in.mark(false)
		}
	}
	return nil
}

func (in *inquiry) question() paths.Step { return paths.StepOf(in.query.Relation, in.query.Side) }

func (in *inquiry) mark(on bool) {
	for _, neighbour := range in.Rules.Neighbours(in.query.Anchor) {
		in.linked[neighbour] = on
	}
	for _, answer := range in.Rules.Follow(in.query.Anchor, in.question()) {
		in.known[answer], in.linked[answer] = on, false
	}
}

func (in *inquiry) findLeaders() {
	in.leaders.reset(100)
	for candidate, score := range in.embedding[:in.Candidates] {
		if score > in.leaders.bar && !in.known[candidate] {
			in.leaders.add(graph.ID(candidate), score)
		}
	}
	in.marks = [4]float32{}
	if best := in.leaders.sorted(); len(best) > 0 {
		for i, rank := range [...]int{1, 2, 10, 100} {
			in.marks[i] = best[min(rank, len(best))-1].score
		}
	}
	in.bestRule = 1e-9
	for _, candidate := range in.applier.Predicted() {
		if !in.known[candidate] {
			in.bestRule = max(in.bestRule, in.applier.Evidence(candidate).Score())
		}
	}
}

func (in *inquiry) embeddingFeatures(score float32) (a, b, c, d float32) {
	return score - in.marks[0], positive(score - in.marks[1]), positive(score - in.marks[2]), positive(score - in.marks[3])
}

func (in *inquiry) ruleFeatures(candidate graph.ID, x *[profilePart - rulePart]float32) {
	e := in.applier.Evidence(candidate)
	score := e.Score()
	x[0], x[1], x[2] = score, logWeight(score), min(score/in.bestRule, 1)
	x[3], x[4], x[5], x[6], x[7], x[8] = e.Paths[0], logWeight(e.Paths[0]), logWeight(e.Paths[2]), logWeight(e.AllPaths), logWeight(e.Short), logWeight(e.Paths[5])
	x[9], x[10], x[11] = e.Constants[0], logWeight(e.Constants[0]), logWeight(e.Constants[2])
	x[12], x[13] = logWeight(e.Open), logWeight(e.Bare)
}

// profileFeatures depend on the question but not on its anchor: how often the candidate answers it
// already, and how many facts it has.
func (in *inquiry) profileFeatures(candidate graph.ID) [isAnchor - profilePart]float32 {
	role, degree := len(in.Rules.Follow(candidate, in.question().Reverse())), len(in.Rules.Neighbours(candidate))
	return [...]float32{indicator(role > 0), roughLog(float32(1 + role)), indicator(degree == 0), roughLog(float32(1 + degree))}
}

// features returns all the features of a representative.
func (in *inquiry) features(candidate graph.ID) (x Vector) {
	x[0], x[1], x[2], x[3] = in.embeddingFeatures(in.embedding[candidate])
	in.ruleFeatures(candidate, (*[profilePart - rulePart]float32)(x[rulePart:]))
	*(*[isAnchor - profilePart]float32)(x[profilePart:]) = in.profileFeatures(candidate)
	x[isAnchor], x[isLinked] = indicator(candidate == in.query.Anchor), indicator(in.linked[candidate])
	return x
}
