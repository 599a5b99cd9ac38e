"""Solutions. 10. Memory, trees and forks"""

from agentkit.lessons import first


def memory_of(tree, node):
    texts = []
    while node is not None:
        node, text = tree[node]
        texts.append(text)
    return texts[::-1]


def what_if(run, texts):
    seq = first(run, "observation").seq
    return [run.fork(seq, text).finish().answer for text in texts]
