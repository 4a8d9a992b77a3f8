package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The plot's edges in the SVG of a chart.
const plotLeft, plotRight, plotTop, plotBottom = 52, 468, 12, 234

// colours counts those that tell series apart. The one after them is grey.
const colours = 8

// chart is laid out in the coordinates of its SVG.
type chart struct {
	Title, XLabel  string
	XTicks, YTicks []tick
	Lines, Bars    []shape
	Dots           []dot
	Legend         []key
}

type tick struct {
	At    float64
	Label string
}

type key struct {
	Name   string
	Colour int
}

type shape struct {
	key
	Path string
}

type dot struct {
	key
	X, Y, Radius float64
}

// series is what a chart shows in one colour.
type series struct {
	key
	x, y []float64
}

func (s *series) add(x, y float64) { s.x, s.y = append(s.x, x), append(s.y, y) }

// axis maps values to the SVG.
type axis struct {
	low, high, from, to float64
	log                 bool
}

func (a axis) at(value float64) float64 {
	share := (value - a.low) / (a.high - a.low)
	if a.log {
		share = math.Log(value/a.low) / math.Log(a.high/a.low)
	}
	return tenths(a.from + share*(a.to-a.from))
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

// roundAxis covers some values with a few round steps, none finer than least.
func roundAxis(values []float64, least, from, to float64) (axis, []tick) {
	low, high := slices.Min(values), slices.Max(values)
	if high-low <= 1e-6*math.Abs(high)+1e-12 { // a flat line is shown against 0
		low, high = min(low, 0), max(high, 1e-3)
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= 6 || factor == 10 {
			step = max(step*factor, least)
			break
		}
	}
	first, last := math.Floor(low/step), math.Ceil(high/step-1e-9)
	a := axis{low: first * step, high: max(last, first+1) * step, from: from, to: to}
	var ticks []tick
	for i := first; i <= max(last, first+1); i++ {
		label := strconv.FormatFloat(i*step, 'f', max(0, int(-math.Floor(math.Log10(step)+1e-9))), 64)
		if len(label) > 7 {
			label = fmt.Sprintf("%.2g", i*step)
		}
		ticks = append(ticks, tick{a.at(i * step), label})
	}
	return a, ticks
}

// lineChart draws the series that have points, or returns nothing if none has. With logX, x is from 1.
func lineChart(title, xLabel string, logX bool, all ...series) []chart {
	all = slices.DeleteFunc(slices.Clone(all), func(s series) bool { return len(s.x) == 0 })
	if len(all) == 0 {
		return nil
	}
	var xs, ys []float64
	for _, s := range all {
		xs, ys = append(xs, s.x...), append(ys, s.y...)
	}
	c := chart{Title: title, XLabel: xLabel}
	var x, y axis
	y, c.YTicks = roundAxis(ys, 0, plotBottom, plotTop)
	if x, c.XTicks = roundAxis(append(xs, 0), 1, plotLeft, plotRight); logX {
		x, c.XTicks = axis{1, max(slices.Max(xs), 10), plotLeft, plotRight, true}, nil
		for power := 1; float64(power) <= x.high; power *= 10 {
			c.XTicks = append(c.XTicks, tick{x.at(float64(power)), thousands(power)})
		}
	}
	for _, s := range all {
		var path strings.Builder
		stride := 1 + len(s.x)/(plotRight-plotLeft) // finer than a pixel only adds bytes
		for i := range s.x {
			if i%stride == 0 || i == len(s.x)-1 {
				fmt.Fprintf(&path, "L%v %v", x.at(s.x[i]), y.at(s.y[i]))
			}
			if len(s.x) == 1 || len(s.x) <= 25 && len(all) <= 3 && !logX {
				c.Dots = append(c.Dots, dot{key: key{fmt.Sprintf("%s: %.4g at %v", s.Name, s.y[i], s.x[i]), s.Colour}, X: x.at(s.x[i]), Y: y.at(s.y[i])})
			}
		}
		c.Lines = append(c.Lines, shape{s.key, "M" + path.String()[1:]})
		if !slices.Contains(c.Legend, s.key) {
			c.Legend = append(c.Legend, s.key)
		}
	}
	return []chart{c}
}

// barChart draws a group of bars for each label, from the series' y.
func barChart(title, xLabel string, labels []string, all ...series) []chart {
	c, ys := chart{Title: title, XLabel: xLabel}, []float64{0}
	for _, s := range all {
		ys, c.Legend = append(ys, s.y...), append(c.Legend, s.key)
	}
	var y axis
	y, c.YTicks = roundAxis(ys, 0, plotBottom, plotTop)
	group := float64(plotRight-plotLeft) / float64(len(labels))
	width := 0.76 * group / float64(len(all))
	for i, label := range labels {
		left := plotLeft + group*float64(i)
		c.XTicks = append(c.XTicks, tick{tenths(left + group/2), label})
		for j, s := range all {
			path := fmt.Sprintf("M%.1f %vV%vh%.1fV%vz", left+0.12*group+width*float64(j), y.at(0), y.at(s.y[i]), width-1, y.at(0))
			c.Bars = append(c.Bars, shape{key{fmt.Sprintf("%s, %s: %.1f", s.Name, label, s.y[i]), s.Colour}, path})
		}
	}
	return []chart{c}
}

// thousands writes 12345 as 12,345.
func thousands(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
