package tune

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/embed"
)

// Family is a space of settings, laid over the unit cube.
type Family struct {
	// Fixed is the part of a config that all its trials share.
	Fixed      string      `json:"fixed"`
	Dimensions []Dimension `json:"dimensions"`
	// FromDefaults says that the first trial leaves the dimensions at their defaults.
	FromDefaults bool `json:"from_defaults"`
}

// Dimension is a setting that is searched.
type Dimension struct {
	Key string `json:"key"`
	// Choices are lines of a config. Without any, the setting is a number from Min to Max.
	Choices []string `json:"choices,omitempty"`
	Min     float64  `json:"min"`
	Max     float64  `json:"max"`
	Log     bool     `json:"log"`
	// Step, unless it is 0, is what the number is a multiple of.
	Step int `json:"step"`
	// Start is where the search begins, from 0 to 1.
	Start float64 `json:"start"`
}

// line returns the config line at a place from 0 to 1.
func (d Dimension) line(place float64) string {
	if n := len(d.Choices); n > 0 {
		return d.Choices[min(int(place*float64(n)), n-1)]
	}
	x := d.Min + place*(d.Max-d.Min)
	if d.Log {
		x = d.Min * math.Pow(d.Max/d.Min, place)
	}
	if step := float64(d.Step); step > 0 {
		return fmt.Sprintf("%s = %.0f\n", d.Key, max(math.Round(x/step)*step, d.Min))
	}
	x, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64) // further digits are noise
	return fmt.Sprintf("%s = %v\n", d.Key, min(max(x, d.Min), d.Max))
}

// placeOf undoes line for a number, and gives the middle for one out of range.
func (d Dimension) placeOf(x float64) float64 {
	switch {
	case len(d.Choices) > 0 || x < d.Min || x > d.Max:
		return 0.5
	case d.Log:
		return math.Log(x/d.Min) / math.Log(d.Max/d.Min)
	}
	return (x - d.Min) / (d.Max - d.Min)
}

func (f Family) start() (point []float64) {
	for _, d := range f.Dimensions {
		point = append(point, d.Start)
	}
	return point
}

// lines returns the config lines of the dimensions at a point.
func (f Family) lines(point []float64) string {
	var b strings.Builder
	for i, d := range f.Dimensions {
		b.WriteString(d.line(point[i]))
	}
	return b.String()
}

// checkEdges refuses a family in which some choice, or end of a range, is impossible.
func (f Family) checkEdges() error {
	for i, d := range f.Dimensions {
		places := []float64{0, 1}
		for choice := range d.Choices {
			places = append(places, (float64(choice)+0.5)/float64(len(d.Choices)))
		}
		for _, place := range places {
			if err := check(f.Fixed + f.lines(slices.Replace(f.start(), i, i+1, place))); err != nil {
				return embed.Refuse("with %s: %v", strings.TrimSpace(d.line(place)), err)
			}
		}
	}
	return nil
}
