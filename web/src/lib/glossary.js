// The title and definition of every term and symbol that the page explains.

export const GLOSSARY = {
  network: [
    "Neural network",
    "Units joined by weights. Numbers go in on the left, and a prediction comes out on the right.",
  ],
  xor: ["XOR", "Exclusive or: true when one input or the other is true, but not both."],
  input: [
    "Input (x1, x2, …)",
    "A number that the network is given: one column of the table, also called a feature.",
  ],
  hidden: [
    "Hidden unit (h1, h2, …)",
    "A unit between the inputs and the output. It has no target of its own: training decides what it computes.",
  ],
  output: [
    "Output (y)",
    "What the network computes from its inputs: a number in regression, or a score for a class in classification.",
  ],
  weight: [
    "Weight (w)",
    "What a number is multiplied by on its way to the next unit. Learning is changing the weights. A wider line is a larger weight.",
  ],
  bias: [
    "Bias (b)",
    "A number that a unit adds to its sum, whatever the inputs. It is learned like a weight whose input is always 1.",
  ],
  sum: ["Weighted sum (z)", "Each of a unit’s inputs times its weight, all added up, plus the bias."],
  activation: [
    "Activation",
    "A unit’s output: its weighted sum, put through its activation function f. A sigmoid squashes any sum into a fixed range.",
  ],
  saturation: [
    "Saturation",
    "A unit is saturated where its activation curve is flat. Its derivative is then near zero, so its weights hardly learn.",
  ],
  activation_map: [
    "Activation map",
    "This unit’s activation for every pair of inputs, laid out like the large plane. Blue is high, and orange is low.",
  ],
  plane: [
    "The input plane",
    "Each point is a pair of inputs, coloured by the network’s output: blue for high, orange for low. The discs and squares are the table’s rows.",
  ],
  decision_boundary: [
    "Decision boundary",
    "Where the output is halfway between the low and the high target. The network predicts one class on one side, and the other class on the other.",
  ],
  zero_line: [
    "A hidden unit’s boundary",
    "Where this hidden unit’s weighted sum is zero. The unit separates the inputs on one side of this line from those on the other.",
  ],
  table: ["The table (dataset)", "The examples to learn from. Each row has some inputs and their target."],
  target: ["Target (d)", "The output that the network should give on this row."],
  row_output: ["Output (y)", "The output that the network gives on this row, with the current weights."],
  correctness: [
    "Correct classification",
    "An output is correct when it is nearer its target than the opposite one. So 0.637 gets a tick where the target is 1, although its error is not yet small. Accuracy is the share of rows that are correct.",
  ],
  test: [
    "Test set",
    "Rows that training never sees. They show whether the network generalises, or has only memorised the training set (overfitting).",
  ],
  prediction: ["Prediction", "The network’s output for the inputs above, which need not be in the table."],
  encoding: [
    "0/1 or ±1",
    "How false and true are written: as 0 and 1 (unipolar), or as −1 and +1 (bipolar). The units’ range follows.",
  ],
  epoch: ["Epoch", "One pass through the training set."],
  error: [
    "Error (E), or loss",
    "How wrong the network is: half the sum of (target − output)², over every training row and output. Training tries to make it small.",
  ],
  goal: ["Error goal", "Training stops when E is this low and every true or false output is correct."],
  forward: ["Forward pass", "Working out each unit’s activation, from the inputs to the output."],
  delta: [
    "Delta (δ)",
    "A unit’s share of the error: how fast E changes with the unit’s weighted sum. Books differ on its sign.",
  ],
  gradient: [
    "Gradient (∂E/∂w)",
    "How fast the error rises as this weight rises. Gradient descent moves the weight the other way.",
  ],
  gradient_size: [
    "Size of a layer’s gradient",
    "The typical size of one row’s gradient in this layer: the root mean square over the layer’s weights and the rows.",
  ],
  spread: [
    "Spread of the activations",
    "How much a unit’s output differs from row to row: its standard deviation. Near zero, the layer can hardly tell the inputs apart.",
  ],
  vanishing: [
    "Vanishing gradient",
    "Each layer multiplies the error by weights and a derivative during backpropagation. A sigmoid’s derivative is at most ¼, so after several layers almost nothing may be left.",
  ],
  line_before: [
    "Previous decision boundary",
    "Where the perceptron’s decision boundary was before this mistake. The perceptron rule, Δw = η(d − o)x, moved it toward classifying the row correctly.",
  ],
  chain_rule: [
    "Chain rule",
    "When one thing changes another, which changes a third, the rates multiply: ∂E/∂w = ∂E/∂y · ∂y/∂z · ∂z/∂w.",
  ],
  update: [
    "Update (Δw)",
    "The change made to each weight after one row (stochastic gradient descent), a mini-batch or the full batch.",
  ],
  learning_rate: [
    "Learning rate (η)",
    "How far the weights move in each update. Too small is slow, and too large overshoots.",
  ],
  surface: [
    "Error surface",
    "E drawn as a height over the weights. Training goes downhill on it. It can stop in a local minimum, or slow down on a plateau.",
  ],
  slice: [
    "Slice",
    "A network has many weights, and a picture has room for two directions. The rest are held still, so there may be a way down that the slice does not show.",
  ],
  error_here: [
    "E at this point",
    "The error of these very weights, held still. The timeline’s E is added up during an epoch, while the weights move, so the two can differ.",
  ],
  projected_path: [
    "Projected path",
    "The run also moves in directions that the slice leaves out. Its projection is the nearest point on the slice, where E may be quite different from the run’s true E.",
  ],
  proved: ["Proved", "This cause follows from the experiment by mathematics."],
  observed: ["Observed", "This cause was seen in the run’s own numbers. It is evidence, and not a proof."],
};

/** @typedef {keyof typeof GLOSSARY} TermName */
