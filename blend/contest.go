package blend

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/top"
)

// contest is a question of the validation split: the features of its answers, and of a sample of
// the wrong candidates that they should beat.
type contest struct {
	answers, rivals []Vector
	// logStands holds, for each rival, the logarithm of how many candidates it stands for.
	logStands []float32
}

const (
	favouritesEach, drawnRivals = 20, 64
	// drawingSharpness is below 1, so that rivals are also drawn where the scorer underrates them.
	drawingSharpness = 0.7
)

// contest describes the query at hand, for some of its answers. The rivals are the favourites of
// either part, and others that are drawn by their scores. No true answer is among them.
func (s *scorer) contest(answers []eval.Query, trueAnswers []graph.ID, random *rand.Rand) contest {
	var c contest
	for _, q := range answers {
		c.answers = append(c.answers, s.features(s.Rules.Representative(q.Answer)))
	}
	s.sum()
	rivals := s.favourites(trueAnswers)
	c.logStands = make([]float32, len(rivals), len(rivals)+drawnRivals)
	shares, _, total := s.exponentials(drawingSharpness, trueAnswers, rivals)
	// Marks at equal distances along the shares draw each candidate with a chance in step with its own.
	distance := float64(total) / float64(drawnRivals)
	toMark := distance * random.Float64()
	for candidate, share := range shares {
		if toMark -= float64(share); toMark < 0 {
			rivals, c.logStands = append(rivals, graph.ID(candidate)), append(c.logStands, float32(max(0, math.Log(distance/float64(share)))))
			toMark = distance + math.Mod(toMark, distance)
		}
	}
	c.rivals = make([]Vector, len(rivals))
	for i, candidate := range rivals {
		c.rivals[i] = s.features(s.Rules.Representative(candidate))
	}
	return c
}

// favourites returns the anchor and the best candidates of either part, apart from true answers.
func (in *inquiry) favourites(trueAnswers []graph.ID) []graph.ID {
	favourites := append([]graph.ID{in.query.Anchor}, in.leaders[:min(len(in.leaders), favouritesEach)]...)
	predicted := in.applier.Predicted()
	scores := make([]float32, len(predicted))
	for i, candidate := range predicted {
		if !in.known[candidate] {
			scores[i] = in.applier.Evidence(candidate).Score()
		}
	}
	for _, i := range top.Places(scores, 0, favouritesEach, nil) {
		favourites = append(favourites, predicted[i])
	}
	slices.Sort(favourites)
	return slices.DeleteFunc(slices.Compact(favourites), func(candidate graph.ID) bool {
		_, isTrue := slices.BinarySearch(trueAnswers, candidate)
		return isTrue || int(candidate) >= in.Candidates
	})
}
