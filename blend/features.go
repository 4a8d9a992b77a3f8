package blend

import (
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/softmax"
	"example.com/kge/internal/top"
	"example.com/kge/learn/paths"
)

// Vector has a number for each feature of a candidate. The features come in parts, each of
// which is cheap to score for all candidates in its own way.
type Vector [featureCount]float32

// Where the parts start, after that of the embedding. Those of rules and links are 0 for most candidates.
const (
	rulePart     = 4
	rolePart     = 18
	degreePart   = 20
	isAnchor     = 22
	isLinked     = 23
	featureCount = 24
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

	query     eval.Query
	embedding []float32
	// known marks the answers that the facts give, and linked the anchor's other neighbours.
	known, linked []bool
	// leaders are the unknown candidates that the embedding scores highest. Its scores may have any
	// scale, so they are measured from those of the first, 2nd, 10th and 100th.
	leaders  []graph.ID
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
	return in.rows.Each(queries, func(i int, embedding []float32) error {
		q := queries[i]
		if err := in.applier.Apply(q); err != nil {
			return err
		}
		q.Anchor = in.Rules.Representative(q.Anchor)
		in.query, in.embedding = q, embedding
		in.mark(true)
		in.findLeaders()
		visit(i)
		in.mark(false)
		return nil
	})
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
	in.leaders, in.marks = top.Places(in.embedding[:in.Candidates], softmax.Nothing(), 100, in.known), [4]float32{}
	if len(in.leaders) > 0 {
		for i, rank := range [...]int{1, 2, 10, 100} {
			in.marks[i] = in.embedding[in.leaders[min(rank, len(in.leaders))-1]]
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

func (in *inquiry) ruleFeatures(candidate graph.ID, x *[rolePart - rulePart]float32) {
	e := in.applier.Evidence(candidate)
	score := e.Score()
	x[0], x[1], x[2] = score, logWeight(score), min(score/in.bestRule, 1)
	x[3], x[4], x[5], x[6], x[7], x[8] = e.Paths[0], logWeight(e.Paths[0]), logWeight(e.Paths[2]), logWeight(e.AllPaths), logWeight(e.Short), logWeight(e.Paths[5])
	x[9], x[10], x[11] = e.Constants[0], logWeight(e.Constants[0]), logWeight(e.Constants[2])
	x[12], x[13] = logWeight(e.Open), logWeight(e.Bare)
}

// roleFeatures say how often a candidate answers the question already, for any anchor.
func (in *inquiry) roleFeatures(candidate graph.ID) (inRole, logInRole float32) {
	count := len(in.Rules.Follow(candidate, in.question().Reverse()))
	return indicator(count > 0), roughLog(float32(1 + count))
}

// degreeFeatures say how many facts a candidate has.
func (in *inquiry) degreeFeatures(candidate graph.ID) (unseen, logDegree float32) {
	degree := len(in.Rules.Neighbours(candidate))
	return indicator(degree == 0), roughLog(float32(1 + degree))
}

// features returns all the features of a representative.
func (in *inquiry) features(candidate graph.ID) (x Vector) {
	x[0], x[1], x[2], x[3] = in.embeddingFeatures(in.embedding[candidate])
	in.ruleFeatures(candidate, (*[rolePart - rulePart]float32)(x[rulePart:]))
	x[rolePart], x[rolePart+1] = in.roleFeatures(candidate)
	x[degreePart], x[degreePart+1] = in.degreeFeatures(candidate)
	x[isAnchor], x[isLinked] = indicator(candidate == in.query.Anchor), indicator(in.linked[candidate])
	return x
}
