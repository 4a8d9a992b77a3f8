package tune

import (
	"math"
	"slices"
)

// meritAt returns what a trial had reached by a share of its epochs, if that is known.
func (t Trial) meritAt(share float64) (float64, bool) {
	after := slices.IndexFunc(t.Curve, func(s Step) bool { return s.Share > share })
	switch last := len(t.Curve) - 1; {
	case last < 0 || after == 0:
		return 0, false
	case after > 0:
		return t.Curve[after-1].Merit, true
	default:
		return t.Curve[last].Merit, t.State == Done || t.Curve[last].Share == share
	}
}

// lagsBehind reports whether a trial is clearly below the median of its family's others at the same
// stage. Stages too early to tell, in the first quarter of what finished trials took, are spared.
func (t Trial) lagsBehind(trials []Trial) bool {
	const (
		leastRivals = 2
		noise       = 0.02 // of the median
	)
	now := t.Curve[len(t.Curve)-1]
	var rivals, lengths []float64
	for _, other := range trials {
		if other.Number == t.Number || other.Family != t.Family {
			continue
		}
		if merit, ok := other.meritAt(now.Share); ok {
			rivals = append(rivals, merit)
		}
		if other.State == Done && len(other.Curve) > 0 {
			lengths = append(lengths, other.Curve[len(other.Curve)-1].Share)
		}
	}
	if len(lengths) == 0 {
		lengths = []float64{1}
	}
	if len(rivals) < leastRivals || now.Share < median(lengths)/4 || now.Share == 1 {
		return false
	}
	return now.Merit < median(rivals)-noise*math.Abs(median(rivals))
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
