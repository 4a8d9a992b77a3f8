package report

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

type point struct{ x, y float32 }

// attraction says how strongly one point draws another.
type attraction struct {
	from, to int
	weight   float32
}

// layOut places vectors in the plane by t-SNE (van der Maaten and Hinton 2008), so that near ones
// stay near. Its time is quadratic in their number.
func layOut(ctx context.Context, vectors [][]float32) ([]point, error) {
	const steps, earlySteps = 400, 120
	var (
		n           = len(vectors)
		attractions = attractionsOf(vectors)
		random      = rand.New(rand.NewPCG(1, 1))
		points      = make([]point, n)
		speeds      = make([]point, n)
		pushes      = make([]point, n)
	)
	for i := range points {
		points[i] = point{0.01 * float32(random.NormFloat64()), 0.01 * float32(random.NormFloat64())}
	}
	for step := range steps {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		exaggeration := float32(1)
		if step < earlySteps { // lets clusters form before they settle
			exaggeration = 8
		}
		rate := float32(n) / exaggeration
		push := rate / repel(points, pushes)
		for i := range speeds {
			speeds[i] = point{0.8*speeds[i].x + push*pushes[i].x, 0.8*speeds[i].y + push*pushes[i].y}
		}
		for _, a := range attractions {
			dx, dy := points[a.from].x-points[a.to].x, points[a.from].y-points[a.to].y
			pull := rate * exaggeration * a.weight / (1 + dx*dx + dy*dy)
			speeds[a.from].x, speeds[a.from].y = speeds[a.from].x-pull*dx, speeds[a.from].y-pull*dy
			speeds[a.to].x, speeds[a.to].y = speeds[a.to].x+pull*dx, speeds[a.to].y+pull*dy
		}
		for i, speed := range speeds {
			points[i] = point{points[i].x + speed.x, points[i].y + speed.y}
		}
	}
	return points, nil
}

// repel fills in each point's push from all others, and returns the sum to divide the pushes by.
func repel(points, pushes []point) float32 {
	clear(pushes)
	total := float32(math.SmallestNonzeroFloat32)
	for i, p := range points {
		var own point
		var sum float32
		for j, other := range points[:i] {
			dx, dy := p.x-other.x, p.y-other.y
			closeness := 1 / (1 + dx*dx + dy*dy)
			dx, dy = dx*closeness*closeness, dy*closeness*closeness
			own, sum = point{own.x + dx, own.y + dy}, sum+closeness
			pushes[j] = point{pushes[j].x - dx, pushes[j].y - dy}
		}
		pushes[i], total = own, total+2*sum
	}
	return max(total, 1e-9)
}

// attractionsOf ties each vector to its nearest neighbours. The weights sum to a half, since each
// acts on both of its ends.
func attractionsOf(vectors [][]float32) (attractions []attraction) {
	perplexity := min(30, max(2, float64(len(vectors))/8))
	var neighbours []attraction // whose weights are squared distances at first
	for i, v := range vectors {
		neighbours = neighbours[:0]
		for j, w := range vectors {
			var distance float32
			for k, x := range v {
				distance += (x - w[k]) * (x - w[k])
			}
			if i != j {
				neighbours = append(neighbours, attraction{i, j, distance})
			}
		}
		slices.SortFunc(neighbours, func(a, b attraction) int { return cmp.Compare(a.weight, b.weight) })
		nearest := neighbours[:min(len(neighbours), int(3*perplexity))]
		for j, share := range shares(nearest, perplexity) {
			attractions = append(attractions, attraction{i, nearest[j].to, float32(share / float64(2*len(vectors)))})
		}
	}
	return attractions
}

// shares returns the softmax of sorted distances, at the temperature that gives it a perplexity.
func shares(nearest []attraction, perplexity float64) []float64 {
	weights := make([]float64, len(nearest))
	for low, high := -40.0, 40.0; high-low > 0.01; {
		middle, sum, entropy := (low+high)/2, 0.0, 0.0
		sharpness := math.Exp(middle)
		for j, a := range nearest {
			weights[j] = math.Exp(-sharpness * float64(a.weight-nearest[0].weight))
			sum += weights[j]
		}
		for j := range weights {
			if weights[j] /= sum; weights[j] > 0 {
				entropy -= weights[j] * math.Log(weights[j])
			}
		}
		if entropy > math.Log(perplexity) {
			low = middle
		} else {
			high = middle
		}
	}
	return weights
}
