package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kge/internal/testenv"
)

func TestAxesHoldTheirValues(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e30, 1e30), 1, 4).Draw(t, "values")
		a, ticks := roundAxis(values, rapid.SampledFrom([]float64{0, 1}).Draw(t, "least"), 0, 100)
		for _, value := range values {
			if at := a.at(value); !(0 <= at && at <= 100) || len(ticks) < 2 || len(ticks) > 9 {
				t.Fatalf("%v is at %v among %v", value, at, ticks)
			}
		}
	})
}

func TestRankBins(t *testing.T) {
	bars := rankCharts(20, newRankSample(key{Name: "x"}, []float32{1, 1.5, 3, 20}))[0].Bars
	var got []string
	for _, bar := range bars {
		got = append(got, bar.Name)
	}
	if want := []string{"x, 1: 25.0", "x, 2–3: 50.0", "x, 4–10: 0.0", "x, >10: 25.0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLayoutKeepsClustersTogether(t *testing.T) {
	const clusters = 6
	random, vectors := rand.New(rand.NewPCG(1, 2)), make([][]float32, 180)
	for i := range vectors {
		for range 20 {
			vectors[i] = append(vectors[i], float32(random.NormFloat64()))
		}
		vectors[i][i%clusters] += 8
	}
	points, err := layOut(t.Context(), vectors)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range points {
		nearest, least := -1, math.Inf(1)
		for j, other := range points {
			if distance := math.Hypot(float64(p.x-other.x), float64(p.y-other.y)); i != j && distance < least {
				nearest, least = j, distance
			}
		}
		if nearest%clusters != i%clusters {
			t.Errorf("%d is nearest to %d", i, nearest)
		}
	}
}

func TestLayoutOfFewAndEqualVectors(t *testing.T) {
	for n := 1; n < 5; n++ {
		points, _ := layOut(t.Context(), slices.Repeat([][]float32{{1, 2}}, n))
		for _, p := range points {
			if sum := float64(p.x + p.y); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("%d equal vectors are at %v", n, points)
			}
		}
	}
}
