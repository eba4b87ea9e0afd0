"""Whole models with random weights: eager, captured and compiled."""

import torch
from results import show
from torch import nn


def resnet() -> None:
    import torchvision

    model = torchvision.models.resnet50().cuda()
    images, labels = torch.randn(64, 3, 224, 224).cuda(), torch.arange(64).cuda()
    with torch.no_grad():
        show("inference", model.eval()(images))

    optimizer = torch.optim.SGD(model.train().parameters(), lr=0.01)
    loss = nn.functional.cross_entropy(model(images), labels)
    loss.backward()
    optimizer.step()
    show("training step", loss, *model.parameters())

    graph = torch.cuda.CUDAGraph()
    with torch.no_grad(), torch.cuda.graph(graph):
        output = model.eval()(images)
    images.copy_(torch.randn(64, 3, 224, 224))
    graph.replay()
    show("graph", output)


def generation() -> None:
    from transformers import LlamaConfig, LlamaForCausalLM

    config = LlamaConfig(
        hidden_size=512, intermediate_size=1024, num_hidden_layers=4, num_attention_heads=8
    )
    model = LlamaForCausalLM(config).half().cuda().eval()
    prompts = torch.randint(3, config.vocab_size, (4, 16)).cuda()
    show("greedy", model.generate(prompts, max_new_tokens=32))
    show("sampled", model.generate(prompts, max_new_tokens=32, do_sample=True))


def train_compiled(mode: str) -> None:
    model = nn.Sequential(
        nn.Linear(256, 512, bias=False), nn.GELU(), nn.Linear(512, 8, bias=False)
    ).cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    forward = torch.compile(model, mode=mode, fullgraph=True)
    for _ in range(5):
        optimizer.zero_grad()
        forward(torch.randn(64, 256).cuda()).square().mean().backward()
        optimizer.step()
    show(mode, *model.parameters())


def compiled() -> None:
    train_compiled("default")


def compiled_to_graphs() -> None:
    from torch._inductor.cudagraph_trees import get_manager

    train_compiled("reduce-overhead")
    assert get_manager(0).new_graph_id().id > 0, "nothing was captured"
