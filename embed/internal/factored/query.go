package factored

import "example.com/kge/internal/kernel"

// Translation is the query h + r for tails, and t - r for heads.
type Translation struct{}

func (Translation) Forward(queries, anchors, relations kernel.Rows, signs []float32) {
	kernel.AddScaled(queries, anchors, relations, signs)
}

func (Translation) Backward(dAnchors, dRelations, dQueries, _, _ kernel.Rows, signs []float32) {
	kernel.Add(dAnchors, dQueries)
	kernel.Accumulate(dRelations, dQueries, signs)
}

// Product is the query h × r or t × r, element by element.
type Product struct{ zeros kernel.Buffer }

func (p *Product) Forward(queries, anchors, relations kernel.Rows, _ []float32) {
	kernel.AddProduct(queries, zeroRows(&p.zeros, queries), anchors, relations)
}

func (p *Product) Backward(dAnchors, dRelations, dQueries, anchors, relations kernel.Rows, _ []float32) {
	kernel.AddProduct(dAnchors, dAnchors, dQueries, relations)
	kernel.AddProduct(dRelations, dRelations, dQueries, anchors)
}

// ComplexProduct is the query h × r for tails, and t × conj(r) for heads, element by element.
type ComplexProduct struct {
	zeros kernel.Buffer
	signs []float32
}

func (p *ComplexProduct) Forward(queries, anchors, relations kernel.Rows, signs []float32) {
	kernel.AddComplexProduct(queries, zeroRows(&p.zeros, queries), anchors, relations, p.conjugates(signs, false, 1))
}

// Backward uses that the gradient through a product is the product with the other's conjugate.
func (p *ComplexProduct) Backward(dAnchors, dRelations, dQueries, anchors, relations kernel.Rows, signs []float32) {
	kernel.AddComplexProduct(dAnchors, dAnchors, dQueries, relations, p.conjugates(signs, false, -1))
	kernel.AddComplexProduct(dRelations, dRelations, dQueries, anchors, p.conjugates(signs, true, -1))
}

// conjugates returns each row's pair of signs: its own or 1, and its own times second.
func (p *ComplexProduct) conjugates(signs []float32, signFirst bool, second float32) []float32 {
	p.signs = p.signs[:0]
	for _, sign := range signs {
		first := float32(1)
		if signFirst {
			first = sign
		}
		p.signs = append(p.signs, first, sign*second)
	}
	return p.signs
}

func zeroRows(buffer *kernel.Buffer, like kernel.Rows) kernel.Rows {
	return kernel.Repeat(buffer.Zeros(1, like.Width).Data, like.Len)
}
