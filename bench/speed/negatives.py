"""Prints the triples a second of kge's training step with shared negatives, written in PyTorch.

The step is cross-entropy with Adagrad. It is batched as well as PyTorch allows: a batch is cut into
blocks of 256 triples that share their negatives and, under a projection, their relation; scores are
batched matrix products or cdist; and each table is read once and updated only in the rows that were
read. It skips what kge also does: finding the negatives that are true.
"""
import sys
import time

import torch

path, model, norm = sys.argv[1:4]
entity_count, floats, negatives, batch_size, threads = map(int, sys.argv[4:])
torch.set_num_threads(threads)
torch.set_flush_denormal(True)
torch.manual_seed(1)
BLOCK = 256
blocks = batch_size // BLOCK
projects = model in ("transh", "transr")

with open(path) as lines:
    triples = torch.tensor([[int(field) for field in line.split()] for line in list(lines)[1:]])
triples = triples[torch.randperm(len(triples))]
relation_count = int(triples[:, 2].max()) + 1
groups = [triples[triples[:, 2] == r] for r in range(relation_count)] if projects else [triples]
runs = torch.cat([group[: len(group) // BLOCK * BLOCK] for group in groups]).view(-1, BLOCK, 3)


class Table:
    def __init__(self, values):
        self.values, self.squares = values, torch.zeros_like(values)

    def read(self, ids):
        self.ids = ids.flatten()
        self.rows = self.values.index_select(0, self.ids).requires_grad_()
        return self.rows.view(*ids.shape, -1)

    @torch.no_grad()
    def step(self):
        ids, places = self.ids.unique(return_inverse=True)
        gradient = self.rows.new_zeros(len(ids), self.rows.shape[1]).index_add_(0, places, self.rows.grad)
        squares = self.squares.index_select(0, ids).addcmul_(gradient, gradient)
        self.squares.index_copy_(0, ids, squares)
        self.values.index_add_(0, ids, gradient.div_(squares.sqrt_().add_(1e-10)), alpha=-0.1)


def vectors(count):
    return Table(torch.nn.functional.normalize(torch.rand(count, floats) - 0.5))


def as_complex(rows):
    return torch.view_as_complex(rows.unflatten(-1, (-1, 2)))


entities, relations = vectors(entity_count), vectors(relation_count)
tables = [entities, relations]
if model == "transh":
    tables.append(vectors(relation_count))
if model == "transr":
    tables.append(Table(torch.eye(floats).flatten().repeat(relation_count, 1)))


def step():
    heads, tails, relation = runs[torch.randint(len(runs), (blocks,))].unbind(-1)
    points = entities.read(torch.cat([heads, tails, torch.randint(entity_count, (blocks, negatives))], 1))
    r = relations.read(relation[:, :1] if projects else relation)
    if model == "transh":
        normal = tables[2].read(relation[:, :1])
        points = torch.baddbmm(points, points @ normal.mT, normal, alpha=-1)
    if model == "transr":
        points = points @ tables[2].read(relation[:, 0]).view(blocks, floats, floats)
    h, t, n = points.split([BLOCK, BLOCK, negatives], 1)

    if model == "distmult":
        q = h * r
    elif model in ("complex", "rotate"):
        q = torch.view_as_real(as_complex(h) * as_complex(r)).flatten(-2)
    else:
        q = h + r
    if model in ("distmult", "complex"):
        answers, others = (q * t).sum(-1), q @ n.mT
    elif model == "rotate":
        answers = -as_complex(q - t).abs().sum(-1)
        # A few queries at a time, so that the differences stay in the cache.
        parts = [(part[:, :, None, 0::2] - n[:, None, :, 0::2], part[:, :, None, 1::2] - n[:, None, :, 1::2]) for part in q.split(4, 1)]
        others = -torch.cat([(re * re + im * im + 1e-30).sqrt().sum(-1) for re, im in parts], 1)
    else:
        p = {"l1": 1, "l2": 2}[norm]
        answers, others = -torch.linalg.vector_norm(q - t, p, -1), -torch.cdist(q, n, p)
    (torch.logaddexp(others.logsumexp(-1), answers) - answers).sum().backward()
    for table in tables:
        table.step()


step()
start, steps = time.perf_counter(), 0
while time.perf_counter() - start < 1:
    step()
    steps += 1
print(steps * batch_size / (time.perf_counter() - start))
