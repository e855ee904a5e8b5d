# Two components for a platform build that can render them.
version: 1
components:
  order-card:
    description: Shows one order.
    props: &order
      id: {type: string, required: true, description: The order's number.}
      item: {type: string, required: true, description: What was ordered.}
      status: {type: string, required: true, description: How far the order is.}
      total: {type: number, required: true, description: The amount paid.}
  refund-approval:
    description: Asks the viewer to approve a refund of one order.
    props: *order
